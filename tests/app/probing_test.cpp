#include "chain/dependencies.h"
#include "display/probing.h"
#include "support/rig.h"
#include <fmt/format.h>
#include <map>

namespace kernelcam::test {
namespace {

TEST(Probing, EveryExplanationEndsInThePicturesOwnValue)
{
    cv::Mat pixels(11, 23, CV_8UC3);
    cv::RNG(3).fill(pixels, cv::RNG::UNIFORM, 0, 256);
    const Image frame = ImagePool().copyOf({{23, 11, PixelFormat::Bgr}, {Plane{pixels.data, 3 * 23}}});
    Engine engine({.backend = Backend::Cpu});
    for (const Chain& chain :
         {Chain(),
          chainOf({"blur.sigma=2.5", "sobel.operator=scharr", "sobel.gain=0.7", "canny.low=5",
                   "canny.high=30", "kernel.weights=1/3 2 -1", "kernel.input=source", "median.radius=2",
                   "threshold.auto=true"}),
          chainOf({"blur.kind=box", "sobel.operator=sobel5", "sobel.norm=l1", "sobel.gain=0.1",
                   "threshold.input=sobel", "threshold.level=20", "kernel.offset=9.5"}),
          chainOf({"+sharp=kernel", "blur.input=sharp", "median.input=blurred", "threshold.input=median",
                   "canny.input=sharp"}),
          chainOf({"+r=range",
                   "r.hue=150..40",
                   "r.value=99..",
                   "+c=channel",
                   "c.channel=hue",
                   "+l=levels",
                   "l.gamma=2",
                   "l.range=9..200",
                   "+a=adaptive",
                   "a.method=gaussian",
                   "a.size=5",
                   "+m=morphology",
                   "m.operation=tophat",
                   "m.shape=disc",
                   "m.size=5",
                   "+both=combine",
                   "both.with=c",
                   "both.operation=blend",
                   "+in=region",
                   "in.polygons=0,0 1,0.3 0.4,1",
                   "+b=blobs:r",
                   "b.area=3..",
                   "+mean=measure",
                   "mean.within=r",
                   "threshold.invert=true"})}) {
        for (const std::string& view :
             chain.existing(viewsNamed("grey,blurred,sobel,gradient-x,gradient-y,direction,threshold,canny,"
                                       "kernel,median,r,c,l,a,m,both,in,b.mask,mean"))) {
            Result result{{frame}, chain, {view}, Continuity::Next, true, {}};
            result.output =
                engine.process({.frame = frame, .wanted = {chain, {view}}, .wantsReadings = true});
            const cv::Mat picture = pixelsOf(result.picture(view));
            Views views{view};
            addMissing(views, viewsThatExplain(chain, {view}));
            result.output = engine.process({.frame = frame, .wanted = {chain, views}, .wantsReadings = true});

            for (int i = 0; i < 23 * 11; ++i) {
                const std::uint8_t* value = picture.ptr(i / 23, i % 23);
                std::string expected = fmt::format("→ {}", value[0]);
                if (picture.channels() == 3)
                    expected = view == "direction"
                                   ? fmt::format("→ R {} G {} B {}", value[2], value[1], value[0])
                                   : fmt::format("→ G {}", value[1]);
                ASSERT_EQ(explainAt(result, {view}, {i % 23, i / 23}).back().lines.back(), expected)
                    << view << " at " << i;
            }
        }
    }
}

} // namespace
} // namespace kernelcam::test
