#include "panel/filter_menu.h"

#include "base/lists.h"
#include "filters/registry.h"
#include "look/widgets.h"

#include <QMenu>

namespace kernelcam {

void fillWithFilters(QMenu& menu, const std::function<void(const Filter&)>& onChosen)
{
    std::vector<std::string_view> groups;
    for (const Filter& filter : allFilters()) {
        if (!filter.readsFrame())
            addMissing(groups, {filter.group});
    }
    // What follows a tab is drawn in a column of its own.
    menu.setObjectName("filters");
    menu.setStyleSheet("QMenu { menu-scrollable: 1; }"); // It is taller than a small screen.
    for (const std::string_view group : groups) {
        if (group != groups.front())
            menu.addSeparator();
        menu.addAction(literalCaption(group))->setEnabled(false);
        for (const Filter& filter : allFilters()) {
            if (filter.group == group && !filter.readsFrame())
                menu.addAction("    " + literalCaption(filter.title) + '\t' + literalCaption(filter.help),
                               [onChosen, &filter] { onChosen(filter); })
                    ->setObjectName("add." + qt(filter.name));
        }
    }
}

} // namespace kernelcam
