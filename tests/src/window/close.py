"""Asks the X window with this id to close, as a window manager's button does."""

import ctypes
import sys

x11 = ctypes.CDLL("libX11.so.6")
x11.XOpenDisplay.restype = ctypes.c_void_p
display, window = ctypes.c_void_p(x11.XOpenDisplay(None)), int(sys.argv[1])
protocols, delete = (x11.XInternAtom(display, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
CLIENT_MESSAGE, FORMAT = 33, 32
# An XClientMessageEvent, each of whose fields takes the room of a long.
event = (ctypes.c_long * 24)(CLIENT_MESSAGE, 0, 1, 0, window, protocols, FORMAT, delete)
x11.XSendEvent(display, ctypes.c_ulong(window), 0, ctypes.c_long(0), event)
x11.XCloseDisplay(display)
