#include "fake_camera/designs.h"
#include "source/camera/camera_list.h"
#include "support/rig.h"

namespace kernelcam::test {
namespace {

class CameraIdentity : public Camera {
protected:
    // Plugs in a fake camera, with what the kernel would say about a USB one.
    std::unique_ptr<FakeCamera> plug(int number, int port, const std::string& serial,
                                     const std::string& interface = "00") const
    {
        const Path facts = folder() / "sys/class/video4linux" / node(number).filename();
        std::filesystem::create_directories(facts / "device");
        writeText(facts / "index", "0\n");
        writeText(facts / "device/bInterfaceNumber", interface + "\n");
        writeText(facts / "idVendor", "046d\n");
        writeText(facts / "idProduct", "0825\n");
        writeText(facts / "serial", serial);
        FakeCamera::Design design = yuyvCamera();
        design.bus = "usb-0000:00:14.0-" + std::to_string(port);
        return std::make_unique<FakeCamera>(node(number), design);
    }

    static std::vector<std::string> listedIds()
    {
        std::vector<std::string> ids;
        for (const CameraInfo& camera : listCameras())
            ids.push_back(camera.id);
        return ids;
    }
};

TEST_F(CameraIdentity, AnIdHasTheInterfaceAndThePortUnlessTheSerialNumberIsUnique)
{
    const std::array cameras{plug(0, 1, ""), plug(1, 1, "", "02"), plug(2, 2, "A 1%"), plug(3, 3, "SN1"),
                             plug(4, 4, "SN1")};
    EXPECT_THAT(listedIds(),
                testing::ElementsAre("usb-046d:0825-if00@0000:00:14.0-1", "usb-046d:0825-if02@0000:00:14.0-1",
                                     "usb-046d:0825-A_1_-if00", "usb-046d:0825-SN1-if00@0000:00:14.0-3",
                                     "usb-046d:0825-SN1-if00@0000:00:14.0-4"));
    for (const CameraInfo& camera : listCameras())
        EXPECT_EQ(resolveSource(camera.id).location, camera.path);
}

TEST_F(CameraIdentity, ATwinWithTheSameSerialNumberNeverTakesOver)
{
    auto ours = plug(0, 1, "SN1");
    Rig rig(Rig::Live);
    rig.open("0");
    rig.next();
    const auto twin = plug(2, 2, "SN1");
    ours.reset();
    ASSERT_TRUE(eventually([&] { return rig.status().problem.find("same port") != std::string::npos; }));
    ours = plug(4, 1, "SN1");
    EXPECT_EQ(rig.ofNewFrame()->frame.source->name, node(4));
    EXPECT_FALSE(twin->isStreaming());
}

TEST_F(CameraIdentity, TheFirstReleasesIdsStillOpenCamerasAndKeepTheirControls)
{
    const std::array cameras{plug(0, 1, ""), plug(2, 2, ""), plug(4, 3, "")};
    std::filesystem::create_directories("dev/v4l/by-id");
    std::filesystem::create_symlink("../../video2", "dev/v4l/by-id/usb-Fake-video-index0");
    EXPECT_EQ(resolveSource("usb-Fake-video-index0").location, node(2));
    EXPECT_EQ(resolveSource("Fake Cam at usb-0000:00:14.0-3").location, node(4));

    // The link may have pointed at the first camera when that was remembered.
    const CameraMemories remembered{
        {"usb-Fake-video-index0", {.controls = {{V4L2_CID_BRIGHTNESS, 11}}}},
        {"Fake Cam at usb-0000:00:14.0-3", {.controls = {{V4L2_CID_BRIGHTNESS, 22}}}}};
    for (const int index : {0, 1, 2}) {
        Rig rig(Rig::Live);
        rig.pipeline().open(openerFor({SourceKind::Camera, node(2 * index), {}, remembered}));
        rig.next();
        EXPECT_EQ(cameras.at(index)->control(V4L2_CID_BRIGHTNESS), index < 2 ? 11 : 22);
    }
}

} // namespace
} // namespace kernelcam::test
