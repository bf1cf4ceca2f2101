#include <memory>

#include "render/buffer.h"
#include "render/decoded_texels.h"
#include "render/recorder.h"
#include "render/transfer/image_box.h"
#include "render/transfer/interleaving.h"
#include "render/transfer/texel_copy.h"
#include "render/transfer/transfer_command.h"

// Transfers between images and Pixels.
namespace tessera::render {
namespace {

Rows rows_of(const Pixels& pixels) {
  std::byte* const start =
      pixels.buffer ? pixels.buffer->data() + pixels.start : reinterpret_cast<std::byte*>(pixels.start);
  return {start, static_cast<ptrdiff_t>(pixels.row_pitch), static_cast<ptrdiff_t>(pixels.layer_pitch),
          pixels.swap_size};
}

// Has `write` fill the box from rows that hold `bytes`. Client memory is staged only if the image is in use.
template <class Write>
void write_image(Recorder& recorder, const ImageBox& to, const Pixels& from, const Extent& bytes, const Write& write) {
  if (bytes.size() == 0) return;
  const Rows rows = rows_of(from);
  if (from.buffer) {
    return run_transfer(recorder, {{to.image, Access::write}, {from.buffer, Access::read}}, to.extent().size(),
                        [write, rows] { write(rows); });
  }
  if (!recorder.is_busy(*to.image, Access::write)) {
    to.image->note_write();
    return write(rows);
  }

  auto staging = std::make_unique_for_overwrite<std::byte[]>(bytes.size());
  const Rows staged{staging.get(), bytes.width, ptrdiff_t{bytes.width} * bytes.height, from.swap_size};
  copy_bytes(staged, rows, bytes);
  auto command = make_transfer(to.extent().size(), [write, staged, staging = std::move(staging)] { write(staged); });
  command->use(to.image, Access::write);
  command->held_bytes = bytes.size();
  recorder.submit(std::move(command));
}

// Has `read` fill the rows from the box, and perhaps from the same box of `other`: at once if they are client memory.
template <class Read>
void read_image(Recorder& recorder, const Pixels& to, const ImageBox& from, const Read& read, Image* other = nullptr) {
  if (from.extent().size() == 0) return;
  const Rows rows = rows_of(to);
  if (to.buffer) {
    return run_transfer(
        recorder, {{from.image, Access::read}, {other ? other : from.image, Access::read}, {to.buffer, Access::write}},
        from.extent().size(), [read, rows] { read(rows); });
  }
  // Reading stores pending clears, which other readers would do too.
  recorder.wait_until_idle(*from.image, Access::write);
  if (other) recorder.wait_until_idle(*other, Access::write);
  read(rows);
}

TexelLayout without_curve(TexelLayout layout) {
  if (layout.encoding == Encoding::srgb) layout.encoding = Encoding::unorm;
  return layout;
}

kernels::ConversionKey conversion_for(Aspect aspect, const Pixels& to, const TexelLayout& from, bool clamps) {
  // Unsigned normalised values are in range already.
  clamps = clamps && !from.is_unsigned_normalized();
  return {.from = without_curve(from),
          .to = without_curve(to.layout),
          .clamps = clamps,
          .is_stencil = aspect == Aspect::stencil,
          .keeps_other_bits = to.keeps_other_bits};
}

}  // namespace

void upload(Recorder& recorder, const ImageBox& to, const Pixels& from, const kernels::ColorScaling* scaling) {
  const FormatInfo& format = format_info(to.format());
  kernels::ConversionKey conversion =
      conversion_for(format.aspect, {.layout = format.layout}, from.layout, format.aspect == Aspect::depth);
  conversion.scales = scaling != nullptr;
  const Extent bytes{to.width * from.layout.bytes, to.height, to.layers};
  write_image(recorder, to, from, bytes,
              [to, conversion, factors = scaling ? *scaling : kernels::ColorScaling{}](const Rows& rows) {
                // A part of a level may share blocks with texels that stay.
                const bool is_whole_level = to.extent().size() == whole_level(*to.image, to.level).extent().size();
                const DecodedUse use(*to.image, is_whole_level ? 0 : 1U << to.level);
                const ImageBox texels = decoded_box(to);
                prepare_to_write(texels);
                copy_texels(rows_of(texels), rows, to.extent(), conversion, &factors);
                if (DecodedTexels* decoded = to.image->decoded()) decoded->encode(to);
              });
}

void read_back(Recorder& recorder, const Pixels& to, const ImageBox& from, bool clamps) {
  const FormatInfo& format = format_info(from.format());
  const kernels::ConversionKey conversion = conversion_for(format.aspect, to, format.layout, clamps);
  read_image(recorder, to, from, [from, conversion, seen_as = linear_twin(format.decoded)](const Rows& rows) {
    const DecodedUse use(from);
    read_texels(rows, decoded_box(from), seen_as, conversion);
  });
}

bool read_back_interleaved(Recorder& recorder, const Pixels& to, const ImageBox& depth, const ImageBox& stencil) {
  const Format packed_depth = to.layout.encoding == Encoding::floating ? Format::depth32f : Format::depth24;
  if (depth.format() != packed_depth || to.swap_size != 1) return false;
  read_image(
      recorder, to, depth, [depth, stencil](const Rows& rows) { interleave(rows, depth, stencil); }, stencil.image);
  return true;
}

std::byte* wait_for_pixels(Recorder& recorder, const Pixels& pixels) {
  if (pixels.buffer) {
    recorder.wait_until_idle(*pixels.buffer, Access::write);
    pixels.buffer->note_write();
  }
  return rows_of(pixels).start;
}

void convert_pixels(Recorder& recorder, const Pixels& to, const Pixels& from, const Extent& extent, Aspect aspect,
                    bool clamps) {
  if (extent.size() == 0) return;
  wait_for_pixels(recorder, to);
  wait_for_pixels(recorder, from);
  copy_texels(rows_of(to), rows_of(from), extent, conversion_for(aspect, to, from.layout, clamps));
}

void upload_blocks(Recorder& recorder, const ImageBox& to, const Pixels& from) {
  write_image(recorder, to, from, block_bytes_of(to), [to](const Rows& rows) {
    copy_bytes(rows_of(to), rows, block_bytes_of(to));
    to.image->decoded()->note_change(to);
  });
}

void read_blocks(Recorder& recorder, const Pixels& to, const ImageBox& from) {
  read_image(recorder, to, from, [from](const Rows& rows) { copy_bytes(rows, rows_of(from), block_bytes_of(from)); });
}

}  // namespace tessera::render
