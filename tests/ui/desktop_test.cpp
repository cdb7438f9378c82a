#include "window_support/driven_window.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVirtualObject>
#include <QTest>

#include <atomic>

namespace kernelcam::test {
namespace {

class Desktop : public Sandbox {};

class ScreenSaver final : public QDBusVirtualObject {
public:
    QString introspect(const QString& /*path*/) const override { return {}; }

    bool handleMessage(const QDBusMessage& message, const QDBusConnection& connection) override
    {
        const bool inhibits = message.member() == "Inhibit";
        if (inhibits || message.arguments().value(0).toUInt() == cookie)
            holds += inhibits ? 1 : -1;
        return connection.send(inhibits ? message.createReply(cookie) : message.createReply());
    }

    static constexpr unsigned cookie = 42;
    std::atomic<int> holds = 0;
};

TEST_F(Desktop, PresentingHidesThePanelsAndTheCursorAndLikeRecordingKeepsTheScreenAwake)
{
    const std::string address = "unix:path=" + (folder() / "bus").string();
    const Child bus({"dbus-daemon", "--session", "--nofork", "--address=" + address});
    // The socket's file appears a moment before the bus listens on it.
    ASSERT_TRUE(eventually([&] {
        const bool listens =
            QDBusConnection::connectToBus(QString::fromStdString(address), "trial").isConnected();
        QDBusConnection::disconnectFromBus("trial");
        return listens;
    }));
    ScreenSaver saver;
    QDBusConnection desktop = QDBusConnection::connectToBus(QString::fromStdString(address), "desktop");
    ASSERT_TRUE(desktop.registerVirtualObject("/org/freedesktop/ScreenSaver", &saver) &&
                desktop.registerService("org.freedesktop.ScreenSaver"));

    DrivenWindow driven("scene:demo --mode 64x36");
    driven.shown();
    // The key goes round the monitors, and comes to the window's own one last.
    for (qsizetype monitor = 0; monitor < QGuiApplication::screens().size(); ++monitor)
        driven.press(Qt::Key_F11, Qt::ShiftModifier);
    EXPECT_TRUE(driven.until([&] { return saver.holds == 1; }));
    EXPECT_TRUE(driven.until([] { return QApplication::overrideCursor() != nullptr; }));
    driven.settle();
    EXPECT_EQ(driven.grid().geometry(), driven.window().rect());
    EXPECT_TRUE(driven.window().isFullScreen());
    QTest::mouseMove(driven.window().windowHandle(), {50, 60});
    EXPECT_EQ(QApplication::overrideCursor(), nullptr);
    driven.press(Qt::Key_Escape);
    EXPECT_TRUE(driven.until([&] { return saver.holds == 0 && driven.find<QWidget>("panel").isVisible(); }));
    for (const int holds : {1, 0}) {
        driven.press(Qt::Key_R, Qt::ControlModifier);
        EXPECT_TRUE(driven.until([&] { return saver.holds == holds; }));
    }
    QDBusConnection::disconnectFromBus("desktop");
}

} // namespace
} // namespace kernelcam::test
