"""The keyboard and screen of the X display, from inside the process that measures.

Starting xdotool for every key would take a tenth of two cores from the window.
"""

import ctypes

CONTROL, SHIFT = 0xFFE3, 0xFFE1
Z_PIXMAP = 2

x11, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
x11.XOpenDisplay.restype = x11.XGetImage.restype = ctypes.c_void_p
display = ctypes.c_void_p(x11.XOpenDisplay(None))
# With no window manager, keys go to the window under the pointer.
xtest.XTestFakeMotionEvent(display, -1, 300, 500, 0)


def press(*keys: int) -> None:
    for key, down in [(key, 1) for key in keys] + [(key, 0) for key in reversed(keys)]:
        xtest.XTestFakeKeyEvent(display, x11.XKeysymToKeycode(display, key) & 255, down, 0)
    x11.XFlush(display)


def middle_of_screen(side: int) -> list[int]:
    """The pixels of a square."""
    left, top = (x11.XDisplayWidth(display, 0) - side) // 2, (x11.XDisplayHeight(display, 0) - side) // 2
    root, all_planes = ctypes.c_ulong(x11.XDefaultRootWindow(display)), ctypes.c_ulong(-1)
    image = ctypes.c_void_p(x11.XGetImage(display, root, left, top, side, side, all_planes, Z_PIXMAP))
    pixels = [x11.XGetPixel(image, x, y) for x in range(0, side, 3) for y in range(0, side, 3)]
    x11.XDestroyImage(image)
    return pixels
