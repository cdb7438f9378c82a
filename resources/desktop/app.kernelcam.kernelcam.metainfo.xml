<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.kernelcam.kernelcam</id>
  <name>Kernelcam</name>
  <summary>See what a GPU does to a live picture</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Kernelcam shows a camera, a video or a stream beside its filtered views, under a live timer. It finds
      edges, applies your own convolutions, subtracts the background and follows optical flow.
    </p>
    <p>
      You can tune each filter, rewind the camera, see one pixel's arithmetic, and record the result. It runs
      on an NVIDIA card if there is one, and otherwise on the processor.
    </p>
  </description>
  <launchable type="desktop-id">kernelcam.desktop</launchable>
  <provides>
    <binary>kernelcam</binary>
    <library>libkernelcam.so.1</library>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="3.0.0" date="2026-12-31"/>
  </releases>
</component>
