#include "chain/preset_store.h"
#include "filters/registry.h"
#include "support/programs.h"
#include "support/sandbox.h"
#include "window_support/driven_window.h"

#include <QApplication>
#include <QListWidget>
#include <QSlider>
#include <QToolButton>
#include <gmock/gmock.h>

namespace kernelcam::test {
namespace {

class FindingOnesWay : public Sandbox {
protected:
    static void click(QListWidget& list, const QString& start)
    {
        const QListWidgetItem* item = list.findItems(start, Qt::MatchStartsWith).at(0);
        list.scrollToItem(item);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(item).center());
    }

    template <typename Widget>
    static Widget& inStep(DrivenWindow& driven, const QString& step, const QString& name)
    {
        const QList<QFrame*> sections = driven.window().findChildren<QFrame*>("step");
        return *(*std::ranges::find(sections, step, &QWidget::accessibleName))->findChild<Widget*>(name);
    }
};

TEST_F(FindingOnesWay, TheGalleryShowsThePictureAndOpensAnOldTabWithItsSavedTiles)
{
    std::filesystem::create_directories(configFolder());
    writeText(
        configFolder() / "state.json",
        R"({"version": 1, "layout": {"workspace": "Edges", "tiles": {"Gradients": ["canny", "direction"]}}})");
    ffmpeg("-f lavfi -i color=0xff0000:64x48,format=rgb24 -frames:v 1 red.png");
    DrivenWindow driven("red.png");
    EXPECT_EQ(driven.window().findChildren<QToolButton*>("tab").size(), 6);
    driven.shown();
    QTest::mouseClick(&driven.find<QToolButton>("galleryButton"), Qt::LeftButton);
    auto& cards = driven.find<QListWidget>("cards");
    EXPECT_TRUE(driven.until([&] {
        const QImage thumbnail =
            cards.findItems("pendulum", Qt::MatchExactly).at(0)->icon().pixmap(cards.iconSize()).toImage();
        return thumbnail.pixelColor(thumbnail.width() / 3, thumbnail.height() / 3).red() > 240;
    }));
    click(cards, "gradients");
    EXPECT_EQ(driven.shownAsEdited()->visible, (Views{"canny", "direction"}));
}

TEST_F(FindingOnesWay, TheSearchBoxFindsAFilterByWhatItDoes)
{
    DrivenWindow driven("scene:demo --mode 64x48@30");
    driven.search("noise SKIN");
    EXPECT_EQ(driven.chain().steps().back().filter->name, "bilateral");
}

TEST_F(FindingOnesWay, ALongChainIsWorkedOnThroughItsOutlineItsTilesAndItsMenus)
{
    DrivenWindow driven("scene:demo --mode 160x120@30 --add a=median --add b=levels --add c=threshold --add "
                        "d=blobs --views b,d");
    driven.shownAsEdited();
    driven.settle();
    auto& outline = driven.find<QListWidget>("outline");
    EXPECT_EQ(outline.item(2)->text(), "b  ←  a");
    EXPECT_FALSE(driven.find<QSlider>("a.radius").isVisible());
    click(outline, "a ");
    EXPECT_TRUE(driven.find<QSlider>("a.radius").isVisible());
    QTest::mouseClick(&driven.grid(), Qt::LeftButton, {}, driven.pointOf(1, {80, 60}));
    EXPECT_FALSE(driven.find<QSlider>("a.radius").isVisible());
    EXPECT_TRUE(driven.find<QWidget>("d.area").isVisible());
    EXPECT_FALSE(driven.find<QWidget>("d.reach").isVisible());
    QTest::mouseClick(&inStep<QToolButton>(driven, "d", "more"), Qt::LeftButton);
    EXPECT_TRUE(driven.find<QWidget>("d.reach").isVisible());

    const auto inputs = [&] {
        return Views{driven.chain().text("a.input"), driven.chain().text("b.input"),
                     driven.chain().text("c.input")};
    };
    DrivenWindow::clickMenu(inStep<QToolButton>(driven, "a", "stepOptions"), "Move later");
    EXPECT_EQ(inputs(), (Views{"b", "source", "a"}));
    const std::string inserted = driven.studio().editor().insertStep(findFilter("blur"), "b");
    EXPECT_EQ(inputs(), (Views{inserted, "source", "a"}));
    driven.studio().editor().set("a.radius", "2");
    DrivenWindow::clickMenu(inStep<QToolButton>(driven, "a", "stepOptions"), "Duplicate");
    EXPECT_EQ(driven.chain().step(driven.shownAsEdited()->visible.back()).settings,
              driven.chain().step("a").settings);
    for (int i = 0; i < 4; ++i)
        driven.press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(inputs(), (Views{"source", "a", "b"}));
}

} // namespace
} // namespace kernelcam::test
