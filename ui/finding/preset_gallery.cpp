#include "finding/preset_gallery.h"

#include "look/widgets.h"
#include "panel/preset_bar.h"
#include "stage/view_grid.h"
#include "studio/preset_catalogue.h"
#include "studio/thumbnailer.h"

#include <QDialog>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QVBoxLayout>

namespace kernelcam {
namespace {

constexpr QSize cardSize(176, 99);

class PresetGallery final : public QDialog {
public:
    PresetGallery(QWidget& window, const ViewGrid& pictures, PresetBar& presets)
        : QDialog(&window), listed_(listPresets()), cards_(new QListWidget),
          thumbnailer_(namesOf(listed_), [this](std::size_t index, const Image& picture) {
              QMetaObject::invokeMethod(
                  this, [=, this] { showThumbnail(static_cast<int>(index), picture); }, Qt::QueuedConnection);
          })
    {
        setWindowTitle("More jobs");
        setAttribute(Qt::WA_DeleteOnClose);
        cards_->setObjectName("cards");
        cards_->setAccessibleName("Presets");
        cards_->setViewMode(QListView::IconMode);
        cards_->setMovement(QListView::Static);
        cards_->setResizeMode(QListView::Adjust);
        cards_->setIconSize(cardSize);
        cards_->setGridSize(cardSize + QSize(16, 2 * fontMetrics().height() + 4));
        cards_->setMouseTracking(true);
        QPixmap blank(cardSize);
        blank.fill(colours::stage);
        for (const ListedPreset& preset : listed_)
            new QListWidgetItem(blank, qt(preset.name), cards_);
        QLabel* summary = makeLabel({}, "muted");
        auto* column = new QVBoxLayout(this);
        column->addWidget(cards_);
        column->addWidget(summary);
        resize(QSize(6 * cards_->gridSize().width() + 44, 5 * cards_->gridSize().height() + 64)
                   .boundedTo(window.size() * 0.96));

        connect(cards_, &QListWidget::itemEntered, cards_,
                qOverload<QListWidgetItem*>(&QListWidget::setCurrentItem));
        connect(cards_, &QListWidget::currentRowChanged, this,
                [this, summary](int row) { summary->setText(row < 0 ? "" : qt(listed_.at(row).summary)); });
        for (const auto chosen : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
            connect(cards_, chosen, this, [this, &presets](const QListWidgetItem* card) {
                if (isVisible() && close())
                    presets.openJob(listed_.at(cards_->row(card)).name);
            });
        }
        cards_->setCurrentRow(0);
        auto* timer = new QTimer(this);
        connect(timer, &QTimer::timeout, this, [this, &pictures] {
            if (const SharedResult& shown = pictures.shown().result)
                thumbnailer_.show(shown->frame.image, shown->frame.time);
        });
        timer->start(120);
    }

private:
    static std::vector<std::string> namesOf(const std::vector<ListedPreset>& listed)
    {
        std::vector<std::string> names(listed.size());
        std::ranges::transform(listed, names.begin(), &ListedPreset::name);
        return names;
    }

    void showThumbnail(int row, const Image& picture)
    {
        const QImage pixels(picture.planes[0].data, picture.layout.width, picture.layout.height,
                            picture.planes[0].pitch, QImage::Format_BGR888);
        QPixmap card(cardSize * devicePixelRatioF());
        card.fill(colours::stage);
        const QImage fitted = pixels.scaled(card.size(), Qt::KeepAspectRatio, Qt::SmoothTransformation);
        QPainter(&card).drawImage(card.rect().center() - fitted.rect().center(), fitted);
        card.setDevicePixelRatio(devicePixelRatioF());
        QIcon icon(card);
        icon.addPixmap(card, QIcon::Selected); // Qt would tint it otherwise.
        cards_->item(row)->setIcon(icon);
    }

    std::vector<ListedPreset> listed_;
    QListWidget* cards_;
    Thumbnailer thumbnailer_;
};

} // namespace

void showPresetGallery(QWidget& window, const ViewGrid& pictures, PresetBar& presets)
{
    (new PresetGallery(window, pictures, presets))->open();
}

} // namespace kernelcam
