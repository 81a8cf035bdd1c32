"""Stands in for a file manager: a small window in the screen's top left corner, from which the arguments are dragged.

Prints "shown" when it is on screen, and "wanted" while the window under the pointer would take the drop.
"""

import sys
from pathlib import Path

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk


class Handle(Gtk.Window):
    def __init__(self, uris: list[str]) -> None:
        super().__init__(type=Gtk.WindowType.POPUP)
        self.uris = uris
        self.resize(16, 16)
        self.move(0, 0)
        self.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, None, Gdk.DragAction.COPY)
        self.drag_source_add_uri_targets()

    def do_map_event(self, _event: Gdk.Event) -> None:
        print("shown", flush=True)

    def do_drag_data_get(self, drag: Gdk.DragContext, selection: Gtk.SelectionData, _info: int, _time: int) -> None:
        selection.set_uris(self.uris)
        GLib.timeout_add(25, self.tell_if_wanted, drag)

    def tell_if_wanted(self, drag: Gdk.DragContext) -> bool:
        if drag.get_selected_action():
            print("wanted", flush=True)
        return GLib.SOURCE_CONTINUE

    def do_drag_end(self, _drag: Gdk.DragContext) -> None:
        Gtk.main_quit()


Handle([Path(path).as_uri() for path in sys.argv[1:]]).show()
Gtk.main()
