<!-- What control suites look like: a skybox, a reflecting checked floor, a shadow, and bodies of every basic shape. -->
<mujoco>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.4 0.6 0.8" rgb2="0 0 0" width="512" height="512"/>
    <texture name="checks" type="2d" builtin="checker" rgb1="0.1 0.2 0.3" rgb2="0.2 0.3 0.4" width="300" height="300"
             mark="edge" markrgb="0.2 0.3 0.4"/>
    <texture name="skin" type="cube" builtin="flat" rgb1="0.8 0.6 0.4" width="128" height="128" mark="cross"
             markrgb="1 1 1"/>
    <material name="floor" texture="checks" texuniform="true" reflectance="0.2"/>
    <material name="body" texture="skin" texuniform="true"/>
  </asset>
  <default>
    <geom material="body"/>
    <joint damping="0.5"/>
  </default>
  <worldbody>
    <light pos="0.5 -1 4" dir="-0.1 0.25 -1"/>
    <camera name="overview" pos="0 -3.2 1.6" xyaxes="1 0 0 0 0.32 1"/>
    <geom type="plane" size="6 6 0.2" material="floor"/>
    <body pos="0 0 1" euler="10 15 20">
      <freejoint/>
      <geom type="sphere" size="0.22"/>
      <replicate count="4" euler="0 0 90">
        <body pos="0.15 0 0">
          <joint axis="0 1 0" range="-30 30"/>
          <geom type="capsule" size="0.06" fromto="0 0 0 0.35 0 0"/>
          <body pos="0.35 0 0">
            <joint axis="0 1 0" range="-30 30"/>
            <geom type="capsule" size="0.05" fromto="0 0 0 0.25 0 -0.35"/>
          </body>
        </body>
      </replicate>
    </body>
    <body pos="-1.1 0.3 0.8" euler="30 20 0">
      <freejoint/>
      <geom type="box" size="0.2 0.15 0.15" rgba="0.9 0.3 0.3 1"/>
    </body>
    <body pos="1.1 0.2 0.9" euler="70 0 30">
      <freejoint/>
      <geom type="cylinder" size="0.15 0.25" rgba="0.3 0.8 0.4 1"/>
    </body>
    <body pos="0.6 -0.9 0.6" euler="0 40 0">
      <freejoint/>
      <geom type="ellipsoid" size="0.25 0.15 0.1" rgba="0.4 0.5 1 0.6"/>
    </body>
  </worldbody>
</mujoco>
