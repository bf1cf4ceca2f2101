"""Times VTK on EGL: a surface of a million triangles with 4x multisampling, or a ray-cast volume."""

import math
import re
from functools import partial
from typing import Any

import vtkmodules.vtkRenderingVolumeOpenGL2  # noqa: F401 (importing it gives VTK its ray caster)
from player import play
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonComputationalGeometry import vtkParametricRandomHills
from vtkmodules.vtkCommonCore import vtkUnsignedCharArray
from vtkmodules.vtkCommonDataModel import vtkPiecewiseFunction
from vtkmodules.vtkFiltersSources import vtkParametricFunctionSource
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource
from vtkmodules.vtkRenderingCore import vtkActor, vtkColorTransferFunction, vtkPolyDataMapper, vtkRenderer, vtkVolume
from vtkmodules.vtkRenderingOpenGL2 import vtkEGLRenderWindow
from vtkmodules.vtkRenderingVolume import vtkGPUVolumeRayCastMapper


def make_surface() -> Any:
    source = vtkParametricFunctionSource()
    source.SetParametricFunction(vtkParametricRandomHills())
    source.SetUResolution(707)
    source.SetVResolution(707)
    source.SetScalarModeToZ()
    mapper = vtkPolyDataMapper()
    mapper.SetInputConnection(source.GetOutputPort())
    mapper.SetScalarRange(0, 5)
    actor = vtkActor()
    actor.SetMapper(mapper)
    actor.GetProperty().SetSpecular(0.4)
    actor.GetProperty().SetSpecularPower(30)
    return actor


def make_volume() -> Any:
    source = vtkRTAnalyticSource()
    source.SetWholeExtent(-64, 63, -64, 63, -64, 63)
    mapper = vtkGPUVolumeRayCastMapper()
    mapper.SetInputConnection(source.GetOutputPort())
    mapper.AutoAdjustSampleDistancesOff()  # Or a slower driver would be given less work.
    colours, opacity = vtkColorTransferFunction(), vtkPiecewiseFunction()
    for value, colour, alpha in ((100, (0.1, 0.3, 0.9), 0), (170, (0.9, 0.9, 0.9), 0.01), (270, (0.9, 0.2, 0.1), 0.2)):
        colours.AddRGBPoint(value, *colour)
        opacity.AddPoint(value, alpha)
    volume = vtkVolume()
    volume.SetMapper(mapper)
    volume.GetProperty().SetColor(colours)
    volume.GetProperty().SetScalarOpacity(opacity)
    volume.GetProperty().SetInterpolationTypeToLinear()
    return volume


class Orbit:
    def __init__(self, make_prop: Any, samples: int, width: int, height: int) -> None:
        self.renderer = vtkRenderer()
        self.renderer.AddViewProp(make_prop())
        self.renderer.SetBackground(0.1, 0.12, 0.18)
        self.window = vtkEGLRenderWindow()
        self.window.SetOffScreenRendering(True)
        self.window.SetSize(width, height)
        self.window.SetMultiSamples(samples)
        self.window.AddRenderer(self.renderer)
        self.window.Render()
        report = dict(re.findall(r"OpenGL (\w+) string: *(.*)", self.window.ReportCapabilities()))
        self.renderer_name, self.version = report["renderer"], report["version"]
        self.pixels = vtkUnsignedCharArray()

    def prepare(self, frame: int) -> None:
        camera = self.renderer.GetActiveCamera()
        camera.SetFocalPoint(0, 0, 0)
        camera.SetPosition(math.cos(frame / 50), math.sin(frame / 50), 0.7)
        camera.SetViewUp(0, 0, 1)
        self.renderer.ResetCamera()
        camera.Dolly(1.3)
        self.renderer.ResetCameraClippingRange()

    def render(self) -> Any:
        width, height = self.window.GetSize()
        self.window.Render()
        self.window.GetPixelData(0, 0, width - 1, height - 1, 0, self.pixels, 0)
        return vtk_to_numpy(self.pixels).reshape(height, width, 3)[::-1]

    def close(self) -> None:
        self.window.Finalize()


if __name__ == "__main__":
    play({"surface": partial(Orbit, make_surface, 4), "volume": partial(Orbit, make_volume, 0)})
