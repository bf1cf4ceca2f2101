"""Draws a data set that is split over MPI ranks. Each rank renders its own part, and ParaView's IceT composites them.

    xvfb-run mpirun -n 2 --map-by slot:PE=4 --bind-to core tessera run pvbatch --symmetric paraview_ranks.py out.png

PE is the number of cores for each rank. Tessera starts one thread for each core that its process is bound to.
"""

import os
import re
import sys
from typing import Any

from paraview import servermanager, simple


def make_surfaces() -> Any:
    volume = simple.Wavelet(WholeExtent=[-40, 40] * 3)
    surfaces = simple.Contour(Input=volume, ContourBy=["POINTS", "RTData"], Isosurfaces=[110, 160, 210])
    surfaces.ComputeScalars = True
    return simple.Clip(Input=surfaces, ClipType="Plane")


def main(path: str) -> None:
    view = simple.CreateRenderView(OrientationAxesVisibility=False)
    surfaces = make_surfaces()
    simple.ColorBy(simple.Show(surfaces, view), ("POINTS", "RTData"))
    simple.GetColorTransferFunction("RTData").RescaleTransferFunction(110, 210)
    view.CameraPosition, view.CameraViewUp = [150, -90, 70], [0, 0, 1]
    simple.Render(view)
    simple.SaveScreenshot(path, view, ImageResolution=[640, 480])

    rank = servermanager.vtkProcessModule.GetProcessModule().GetPartitionId()
    cells = surfaces.GetClientSideObject().GetOutputDataObject(0).GetNumberOfCells()
    renderer = re.findall(r"OpenGL renderer string: *(.*)", view.GetRenderWindow().ReportCapabilities())[0]
    print(f"Rank {rank} drew {cells} cells on cores {sorted(os.sched_getaffinity(0))}. Renderer: {renderer}\n", end="")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "paraview.png")
