"""Draws an isosurface with VTK 9, on EGL with no window: tessera run python vtk_isosurface.py gyroid.png"""

import os
import re
import sys

import numpy as np
import vtkmodules.vtkRenderingFreeType  # noqa: F401 (importing it gives VTK its fonts)
import vtkmodules.vtkRenderingOpenGL2  # noqa: F401 (and this, its windows)
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkElevationFilter, vtkFlyingEdges3D
from vtkmodules.vtkFiltersModeling import vtkOutlineFilter
from vtkmodules.vtkIOImage import vtkPNGWriter
from vtkmodules.vtkRenderingAnnotation import vtkScalarBarActor
from vtkmodules.vtkRenderingCore import vtkActor, vtkColorTransferFunction, vtkPolyDataMapper, vtkRenderer
from vtkmodules.vtkRenderingCore import vtkRenderWindow, vtkWindowToImageFilter

SIDE = 128


def make_volume() -> vtkImageData:
    """A thick gyroid, cut to a ball."""
    x, y, z = np.meshgrid(*[np.linspace(-7.5, 7.5, SIDE)] * 3)
    gyroid = np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x)
    field = np.logaddexp(8 * (np.abs(gyroid) - 0.35), 8 * (np.sqrt(x * x + y * y + z * z) - 7.2))
    volume = vtkImageData()
    volume.SetDimensions(SIDE, SIDE, SIDE)
    volume.GetPointData().SetScalars(numpy_to_vtk(field.ravel().astype("f4"), deep=True))
    return volume


def make_surface(volume: vtkImageData, colours: vtkColorTransferFunction) -> vtkActor:
    contour = vtkFlyingEdges3D()
    contour.SetInputData(volume)
    contour.SetValue(0, 0)
    height = vtkElevationFilter()
    height.SetInputConnection(contour.GetOutputPort())
    height.SetHighPoint(0, SIDE, 0)
    mapper = vtkPolyDataMapper()
    mapper.SetInputConnection(height.GetOutputPort())
    mapper.SetLookupTable(colours)
    mapper.InterpolateScalarsBeforeMappingOn()
    actor = vtkActor()
    actor.SetMapper(mapper)
    actor.GetProperty().SetSpecular(0.4)
    actor.GetProperty().SetSpecularPower(40)
    return actor


def make_outline(volume: vtkImageData) -> vtkActor:
    outline = vtkOutlineFilter()
    outline.SetInputData(volume)
    mapper = vtkPolyDataMapper()
    mapper.SetInputConnection(outline.GetOutputPort())
    actor = vtkActor()
    actor.SetMapper(mapper)
    return actor


def make_renderer() -> vtkRenderer:
    colours = vtkColorTransferFunction()
    for point in ((0, 0.15, 0.3, 0.85), (0.5, 0.9, 0.9, 0.85), (1, 0.85, 0.25, 0.1)):
        colours.AddRGBPoint(*point)
    legend = vtkScalarBarActor()
    legend.SetLookupTable(colours)
    legend.SetTitle("Height")
    legend.SetVerticalTitleSeparation(16)
    legend.SetMaximumWidthInPixels(80)
    legend.SetPosition(0.89, 0.1)

    volume = make_volume()
    renderer = vtkRenderer()
    for prop in (make_surface(volume, colours), make_outline(volume), legend):
        renderer.AddViewProp(prop)
    renderer.GradientBackgroundOn()
    renderer.SetBackground(0.04, 0.05, 0.08)
    renderer.SetBackground2(0.2, 0.24, 0.33)
    renderer.GetActiveCamera().Azimuth(30)
    renderer.GetActiveCamera().Elevation(20)
    renderer.ResetCamera()
    return renderer


def main(path: str) -> None:
    os.environ.setdefault("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")  # vtkOSOpenGLRenderWindow uses OSMesa.
    window = vtkRenderWindow()
    window.SetOffScreenRendering(True)
    window.SetSize(960, 720)
    window.SetMultiSamples(4)  # By default VTK takes as many as the driver has.
    window.AddRenderer(make_renderer())
    window.Render()
    print("Renderer:", *re.findall(r"OpenGL renderer string: *(.*)", window.ReportCapabilities()))

    screenshot = vtkWindowToImageFilter()
    screenshot.SetInput(window)
    screenshot.ReadFrontBufferOff()
    writer = vtkPNGWriter()
    writer.SetInputConnection(screenshot.GetOutputPort())
    writer.SetFileName(path)
    writer.Write()


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "gyroid.png")
