#pragma once

#include <cstdint>
#include <string_view>

namespace tessera::shader::arb {

// clang-format off
enum class Opcode : uint8_t {
  abs, add, arl, cmp, cos, dp3, dp4, dph, dst, ex2, exp, flr, frc, kil, lg2, lit, log, lrp, mad,
  max, min, mov, mul, pow, rcp, rsq, scs, sge, sin, slt, sub, swz, tex, txb, txp, xpd,
};
// clang-format on

struct OpcodeInfo {
  enum Languages : uint8_t { vertex, fragment, both };
  enum Form : uint8_t { vectors, scalars, extended_swizzle, lookup };

  Opcode opcode;
  std::string_view name;
  Languages languages;
  uint8_t source_count;
  Form form = vectors;
};

// In the order of Opcode.
inline constexpr OpcodeInfo opcodes[] = {
    {Opcode::abs, "ABS", OpcodeInfo::both, 1},
    {Opcode::add, "ADD", OpcodeInfo::both, 2},
    {Opcode::arl, "ARL", OpcodeInfo::vertex, 1, OpcodeInfo::scalars},
    {Opcode::cmp, "CMP", OpcodeInfo::fragment, 3},
    {Opcode::cos, "COS", OpcodeInfo::fragment, 1, OpcodeInfo::scalars},
    {Opcode::dp3, "DP3", OpcodeInfo::both, 2},
    {Opcode::dp4, "DP4", OpcodeInfo::both, 2},
    {Opcode::dph, "DPH", OpcodeInfo::both, 2},
    {Opcode::dst, "DST", OpcodeInfo::both, 2},
    {Opcode::ex2, "EX2", OpcodeInfo::both, 1, OpcodeInfo::scalars},
    {Opcode::exp, "EXP", OpcodeInfo::vertex, 1, OpcodeInfo::scalars},
    {Opcode::flr, "FLR", OpcodeInfo::both, 1},
    {Opcode::frc, "FRC", OpcodeInfo::both, 1},
    {Opcode::kil, "KIL", OpcodeInfo::fragment, 1},
    {Opcode::lg2, "LG2", OpcodeInfo::both, 1, OpcodeInfo::scalars},
    {Opcode::lit, "LIT", OpcodeInfo::both, 1},
    {Opcode::log, "LOG", OpcodeInfo::vertex, 1, OpcodeInfo::scalars},
    {Opcode::lrp, "LRP", OpcodeInfo::fragment, 3},
    {Opcode::mad, "MAD", OpcodeInfo::both, 3},
    {Opcode::max, "MAX", OpcodeInfo::both, 2},
    {Opcode::min, "MIN", OpcodeInfo::both, 2},
    {Opcode::mov, "MOV", OpcodeInfo::both, 1},
    {Opcode::mul, "MUL", OpcodeInfo::both, 2},
    {Opcode::pow, "POW", OpcodeInfo::both, 2, OpcodeInfo::scalars},
    {Opcode::rcp, "RCP", OpcodeInfo::both, 1, OpcodeInfo::scalars},
    {Opcode::rsq, "RSQ", OpcodeInfo::both, 1, OpcodeInfo::scalars},
    {Opcode::scs, "SCS", OpcodeInfo::fragment, 1, OpcodeInfo::scalars},
    {Opcode::sge, "SGE", OpcodeInfo::both, 2},
    {Opcode::sin, "SIN", OpcodeInfo::fragment, 1, OpcodeInfo::scalars},
    {Opcode::slt, "SLT", OpcodeInfo::both, 2},
    {Opcode::sub, "SUB", OpcodeInfo::both, 2},
    {Opcode::swz, "SWZ", OpcodeInfo::both, 1, OpcodeInfo::extended_swizzle},
    {Opcode::tex, "TEX", OpcodeInfo::fragment, 1, OpcodeInfo::lookup},
    {Opcode::txb, "TXB", OpcodeInfo::fragment, 1, OpcodeInfo::lookup},
    {Opcode::txp, "TXP", OpcodeInfo::fragment, 1, OpcodeInfo::lookup},
    {Opcode::xpd, "XPD", OpcodeInfo::both, 2},
};

constexpr const OpcodeInfo& info(Opcode opcode) { return opcodes[static_cast<uint8_t>(opcode)]; }

}  // namespace tessera::shader::arb
