"""Runs the programs of one build of Kernelcam, in a folder that is also their home."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Build:
    folder: Path  # It holds kernelcam, libkernelcam.so and python/.
    tools: Path  # The build folder that holds librobot.so, which may be of a later version.
    home: Path

    @property
    def config(self) -> Path:
        return self.home / ".config/kernelcam"

    @property
    def robot(self) -> str:
        """The libraries to preload, for a camera and a robot. See tests/robot."""
        return f"{self.tools}/libfake_camera.so {self.tools}/librobot.so"

    def call(self, command: Sequence[str | Path], **variables: str) -> str:
        """Returns the command's standard output, and raises an exception if the command fails."""
        (self.home / "dev").mkdir(exist_ok=True)
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "KERNELCAM_DEVICE_DIR": str(self.home / "dev"),
            "QT_QPA_PLATFORM": "offscreen",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.home}/bus",
            "PULSE_SERVER": f"unix:{self.home}/pulse",
            "PYTHONPATH": str(self.folder / "python"),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        done = subprocess.run(command, cwd=self.home, env=environment | variables, text=True, capture_output=True)
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(map(str, command))} ended with status {done.returncode}: {done.stderr}")
        return done.stdout

    def run(self, *arguments: str | Path) -> str:
        return self.call([self.folder / "kernelcam", *arguments])

    def run_with_robot(self, *arguments: str | Path, actions: Sequence[str] = ()) -> str:
        """Runs the program with a camera that sends the JPEG files in ~/camera."""
        return self.call(
            [self.folder / "kernelcam", *arguments],
            LD_PRELOAD=self.robot,
            ROBOT_CAMERA=str(self.home / "camera"),
            ROBOT_ACTIONS="\n".join(actions),
        )
