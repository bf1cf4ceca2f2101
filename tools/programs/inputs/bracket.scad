// OpenSCAD previews differences and intersections with the stencil buffer and ARB programs.
$fn = 48;
$vpr = [60, 0, 30];
$vpt = [0, 0, 8];
$vpd = 150;

difference() {
  union() {
    cube([60, 40, 6], center = true);
    cylinder(h = 24, r = 12);
  }
  translate([0, 0, -10]) cylinder(h = 40, r = 7);
  for (x = [-22, 22], y = [-12, 12]) translate([x, y, -5]) cylinder(h = 10, r = 3.5);
  translate([0, 0, 15]) rotate([90, 0, 0]) cylinder(h = 30, r = 4, center = true);
}
color("steelblue") translate([-22, 0, 12]) intersection() {
  sphere(9);
  cube(14, center = true);
}
%translate([22, 0, 12]) sphere(8);
