//! Decodes HEIC with what the system has: libheif, or on macOS the program `sips`.
//!
//! Its compression is patented, so Kindred brings no decoder of its own.

use std::ffi::{c_char, c_int, c_void};
use std::path::Path;
use std::process::{Command, Stdio};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use image::{DynamicImage, RgbImage};
use kindred_types::files::PrivateFolder;
use libloading::Library;

use crate::ocr::MAX_PIXELS;
use crate::{Facts, Problem};

const LIBRARY_NAMES: &[&str] = if cfg!(windows) { &["heif.dll", "libheif.dll"] } else { &["libheif.so.1"] };
const BRANDS: [&[u8]; 6] = [b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1"];

// From libheif's `heif.h`.
const COLORSPACE_RGB: c_int = 1;
const CHROMA_INTERLEAVED_RGB: c_int = 10;
const CHANNEL_INTERLEAVED: c_int = 10;
const ERROR_UNSUPPORTED_FEATURE: c_int = 4;
const ERROR_PLUGIN_LOADING: c_int = 11;

/// `heif_error`.
#[repr(C)]
struct Status {
    code: c_int,
    subcode: c_int,
    message: *const c_char,
}

type Handle = *mut c_void;

/// One of libheif's objects, with the function that frees it.
struct Owned(Handle, unsafe extern "C" fn(Handle));

impl Drop for Owned {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: libheif made it, and this is its only owner.
            unsafe { self.1(self.0) }
        }
    }
}

pub(super) fn is_heic(head: &[u8]) -> bool {
    head.get(4..8) == Some(b"ftyp") && head.get(8..12).is_some_and(|brand| BRANDS.contains(&brand))
}

/// Turned as it is displayed.
pub(super) fn decode(path: &Path) -> Result<DynamicImage, Problem> {
    if cfg!(target_os = "macos") {
        return with_sips(path);
    }
    with_libheif(libheif().ok_or(Facts::NoHeicDecoder)?, &std::fs::read(path)?)
}

fn with_sips(path: &Path) -> Result<DynamicImage, Problem> {
    let folder = PrivateFolder::new()?;
    let copy = folder.path().join("picture.jpg");
    let mut sips = Command::new("/usr/bin/sips");
    sips.args(["-s", "format", "jpeg"]).arg(std::path::absolute(path)?).arg("--out").arg(&copy);
    if !sips.stdin(Stdio::null()).output()?.status.success() || !copy.is_file() {
        return Err(Problem::damaged("macOS cannot decode the picture"));
    }
    super::decode_upright(&copy)
}

/// It is never unloaded, since it keeps its plugins and threads.
fn libheif() -> Option<&'static Library> {
    static LIBHEIF: OnceLock<Option<Library>> = OnceLock::new();
    // SAFETY: loading libheif runs only its own initialisers.
    LIBHEIF.get_or_init(|| LIBRARY_NAMES.iter().find_map(|name| unsafe { Library::new(*name) }.ok())).as_ref()
}

/// # Safety
/// `F` must be the function's type.
unsafe fn function<F: Copy>(library: &Library, name: &str) -> Result<F, Problem> {
    // SAFETY: the caller vouches for the type, and the library stays loaded.
    unsafe { library.get::<F>(name.as_bytes()) }.map(|symbol| *symbol).map_err(|_| Facts::NoHeicDecoder.into())
}

fn check(status: Status) -> Result<(), Problem> {
    match status.code {
        0 => Ok(()),
        ERROR_UNSUPPORTED_FEATURE | ERROR_PLUGIN_LOADING => Err(Facts::NoHeicDecoder.into()),
        _ => Err(Problem::damaged("it is not a complete HEIC picture")),
    }
}

fn with_libheif(library: &Library, bytes: &[u8]) -> Result<DynamicImage, Problem> {
    type Allocate = unsafe extern "C" fn() -> Handle;
    type ReadMemory = unsafe extern "C" fn(Handle, *const u8, usize, *const c_void) -> Status;
    type Primary = unsafe extern "C" fn(Handle, *mut Handle) -> Status;
    type StatedSide = unsafe extern "C" fn(Handle) -> c_int;
    type Decode = unsafe extern "C" fn(Handle, *mut Handle, c_int, c_int, *const c_void) -> Status;
    type Side = unsafe extern "C" fn(Handle, c_int) -> c_int;
    type Plane = unsafe extern "C" fn(Handle, c_int, *mut c_int) -> *const u8;

    // SAFETY: the types are those of `heif.h`. Each object is used only after the call that made it has succeeded, and is
    // freed before the one that it came from, and before `bytes`. A plane has `height` rows that are `stride` apart.
    unsafe {
        let allocate: Allocate = function(library, "heif_context_alloc")?;
        let read: ReadMemory = function(library, "heif_context_read_from_memory_without_copy")?;
        let primary: Primary = function(library, "heif_context_get_primary_image_handle")?;
        let stated_width: StatedSide = function(library, "heif_image_handle_get_width")?;
        let stated_height: StatedSide = function(library, "heif_image_handle_get_height")?;
        let decode: Decode = function(library, "heif_decode_image")?;
        let width: Side = function(library, "heif_image_get_width")?;
        let height: Side = function(library, "heif_image_get_height")?;
        let plane: Plane = function(library, "heif_image_get_plane_readonly")?;

        let context = Owned(allocate(), function(library, "heif_context_free")?);
        check(read(context.0, bytes.as_ptr(), bytes.len(), null()))?;
        let mut stored = Owned(null_mut(), function(library, "heif_image_handle_release")?);
        check(primary(context.0, &mut stored.0))?;
        if i64::from(stated_width(stored.0)) * i64::from(stated_height(stored.0)) > MAX_PIXELS as i64 {
            return Err(Problem::too_large_for_memory());
        }
        let mut decoded = Owned(null_mut(), function(library, "heif_image_release")?);
        check(decode(stored.0, &mut decoded.0, COLORSPACE_RGB, CHROMA_INTERLEAVED_RGB, null()))?;

        let width = width(decoded.0, CHANNEL_INTERLEAVED).max(0) as usize;
        let height = height(decoded.0, CHANNEL_INTERLEAVED).max(0) as usize;
        let mut stride = 0;
        let start = plane(decoded.0, CHANNEL_INTERLEAVED, &mut stride);
        let stride = stride.max(0) as usize;
        if start.is_null() || stride < 3 * width {
            return Err(Problem::damaged("it has no pixels"));
        }
        let rows = Vec::from_iter((0..height).map(|y| std::slice::from_raw_parts(start.add(y * stride), 3 * width)));
        let picture = RgbImage::from_raw(width as u32, height as u32, rows.concat());
        Ok(picture.ok_or_else(Problem::too_large_for_memory)?.into())
    }
}
