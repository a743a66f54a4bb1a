//! Images as the bytes of a file. A run reads and writes PNG alone.

use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};
use tpulab_python::{Args, Member};
use tpulab_tensor::{Array, DType, Dim, Shape, Spec, Tensor};

use crate::{
    Out, Tf, invalid_argument,
    kernel::bytes_of,
    lacks, op,
    proto::tensor::{from_raw_bytes, raw_bytes},
};

pub(crate) static CODECS: &[Member] = &[Member::run_only(&[
    op!("encode_png(image, ~compression=-1, name=None)", |tf, args| {
        let image = tf.tensor_as(&args[0], Some(DType::U8))?;
        tf.kernel("EncodePng", &[&image], Spec::new(DType::String, Shape::scalar()), |_, image| {
            encode(&image[0])
        })
    }),
    op!("decode_png(contents, channels=0, !dtype='uint8', name=None)", |tf, args| decoded(
        tf,
        args,
        "DecodePng"
    )),
    op!("decode_jpeg(contents, channels=0, *, name=None)", |tf, args| decoded(
        tf,
        args,
        "DecodeJpeg"
    )),
    op!(
        "decode_image(contents, channels=None, !dtype='uint8', name=None, expand_animations=True)",
        |tf, args| decoded(tf, args, "DecodeImage")
    ),
])];

/// By number of channels.
const COLOURS: [ColorType; 4] =
    [ColorType::Grayscale, ColorType::GrayscaleAlpha, ColorType::Rgb, ColorType::Rgba];

fn encode(image: &Array) -> Out<Array> {
    let (&[height, width, channels @ 1..=4], DType::U8) = (image.shape(), image.dtype()) else {
        return Err(match image.dtype().is_float() {
            true => invalid_argument(
                "Value for attr 'T' of float is not in the list of allowed values: uint8, uint16",
            ),
            false => lacks("`encode_png` of anything but one `uint8` image"),
        });
    };
    let (mut file, pixels) = (Vec::new(), raw_bytes(image)?);
    let mut encoder = Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(COLOURS[channels - 1]);
    encoder.set_depth(BitDepth::Eight);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels).and_then(|()| writer.finish()));
    written.map_err(|_| invalid_argument("Invalid image provided."))?;
    Ok(Array::scalar_string(&file))
}

fn decoded(tf: &Tf, args: &Args, name: &'static str) -> Out<Tensor> {
    let channels = args.get::<Option<usize>>("channels")?.filter(|&channels| channels > 0);
    let shape = match args.find("expand_animations").map(|flag| flag.to::<bool>()).transpose()? {
        Some(true) => Shape::Dynamic,
        _ => vec![Dim::Dynamic, Dim::Dynamic, channels.map_or(Dim::Dynamic, Dim::from)].into(),
    };
    tf.kernel(name, &[&tf.tensor(&args[0])?], Spec::new(DType::U8, shape), move |tf, file| {
        decode(tf, &bytes_of(&file[0])?, channels)
    })
}

fn decode(tf: &Tf, file: &[u8], channels: Option<usize>) -> Out<Array> {
    if [&b"\xff\xd8"[..], b"GIF8", b"BM"].iter().any(|magic| file.starts_with(magic)) {
        return Err(lacks("images in any format but PNG"));
    }
    let invalid =
        |_| invalid_argument("Unknown image file format. One of JPEG, PNG, GIF, BMP required.");
    let mut decoder = Decoder::new(std::io::Cursor::new(file));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(invalid)?;
    let mut pixels = vec![0; tf.allot(&[reader.output_buffer_size().unwrap_or(usize::MAX)])?];
    let frame = reader.next_frame(&mut pixels).map_err(invalid)?;
    let own = frame.color_type.samples();
    let wanted = channels.unwrap_or(own);
    if wanted > 4 || own > 2 && wanted <= 2 {
        return Err(lacks("decoding a colour image to these `channels`"));
    }
    let sample =
        |pixel: &[u8], channel: usize| match wanted.is_multiple_of(2) && channel == wanted - 1 {
            true if own.is_multiple_of(2) => pixel[own - 1],
            true => u8::MAX,
            false => pixel[if own > 2 { channel } else { 0 }],
        };
    let pixels = pixels[..frame.buffer_size()].chunks_exact(own);
    let samples = Vec::from_iter(
        pixels.flat_map(|pixel| (0..wanted).map(move |channel| sample(pixel, channel))),
    );
    from_raw_bytes(DType::U8, &[frame.height as usize, frame.width as usize, wanted], &samples)
}
