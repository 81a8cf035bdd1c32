"""Stands in for a tray on the bus at this address: prints the first icon, and chooses the menu items that it reads."""

import json
import queue
import sys
import threading

from gi.repository import Gio, GLib

WATCHER, MENU = "org.kde.StatusNotifierWatcher", "com.canonical.dbusmenu"
INTERFACE = f"""<node><interface name="{WATCHER}">
<method name="RegisterStatusNotifierItem"><arg type="s"/></method>
<property name="IsStatusNotifierHostRegistered" type="b" access="read"/></interface></node>"""

flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
bus = Gio.DBusConnection.new_for_address_sync(sys.argv[1], flags)
apps: queue.Queue[str] = queue.Queue()


def register(_bus: Gio.DBusConnection, sender: str, *rest: object) -> None:
    rest[-1].return_value(None)
    apps.put(sender)


def call(path: str, interface: str, method: str, signature: str, *arguments: object) -> tuple:
    packed = GLib.Variant(signature, arguments)
    return bus.call_sync(app, path, interface, method, packed, None, Gio.DBusCallFlags.NONE, GLib.MAXINT).unpack()


[watcher] = Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces
bus.register_object("/StatusNotifierWatcher", watcher, register, lambda *_: GLib.Variant("b", True))
Gio.bus_own_name_on_connection(bus, WATCHER, Gio.BusNameOwnerFlags.NONE)
threading.Thread(target=GLib.MainLoop().run, daemon=True).start()

app = apps.get()
[icon] = call("/StatusNotifierItem", "org.freedesktop.DBus.Properties", "GetAll", "(s)", "org.kde.StatusNotifierItem")
_, (_, _, entries) = call(icon["Menu"], MENU, "GetLayout", "(iias)", 0, -1, [])
items = {properties["label"]: number for number, properties, _ in entries if properties.get("label")}
[(_, _, argb)] = icon["IconPixmap"]
colours = len({bytes(argb[at : at + 4]) for at in range(0, len(argb), 4)})
tooltip = "".join(icon["ToolTip"][2:])
print(json.dumps({"status": icon["Status"], "tooltip": tooltip, "colours": colours, "menu": list(items)}), flush=True)
for label in sys.stdin:
    call(icon["Menu"], MENU, "Event", "(isvu)", items[label.strip()], "clicked", GLib.Variant("i", 0), 0)
