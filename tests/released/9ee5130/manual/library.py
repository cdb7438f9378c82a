import kernelcam

engine = kernelcam.Engine(backend="auto")
engine.load_preset("outlines")
engine.set("blur.sigma", 2.0)
planes = engine.process(bgr_or_grey_array, views=["grey", "sobel"])  # name -> array
print(engine.device, engine.timings)

engine.add("clean", "median", input="source")
engine.set("blur.input", "clean")
engine.remove("clean")
