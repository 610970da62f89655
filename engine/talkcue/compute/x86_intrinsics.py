"""The inner loops of `x86_kernel`, as LLVM code that Numba inlines. `instruction_sets` explains the terms.

Each intrinsic takes an instruction set as its `target`, and addresses as integers. Its
Python body runs once, at compile time, so a Python loop is unrolled, while `cgutils.for_range` makes a loop
in the machine code.
"""

from itertools import product

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, intrinsic, models, register_model, unbox

from talkcue.compute.instruction_sets import (
    BLOCK,
    INSTRUCTION_SETS,
    MIN_SCALE,
    STEP_INPUTS,
    STEPS,
    TILE_ROWS,
    ZERO_POINT,
    InstructionSet,
)
from talkcue.compute.vector_builder import FLOAT, FLOAT_BYTES, INT8, INT32, Value, VectorBuilder

CACHE_LINE_BYTES = 64

_Cell = tuple[int, int]  # a row of the tile, and a vector of the panel


class _InstructionSetType(types.Dummy):  # type: ignore[misc]
    """Each instruction set is a type of its own to Numba, so a function that takes one is compiled for it."""

    def __init__(self, instructions: InstructionSet) -> None:
        super().__init__(f"instructions_{instructions.name}")
        self.instructions = instructions


_TYPES = {instructions.name: _InstructionSetType(instructions) for instructions in INSTRUCTION_SETS}
# Numba's C code reads this at every call. Registering the type with `typeof_impl` would go through Python.
InstructionSet._numba_type_ = property(lambda self: _TYPES[self.name])  # type: ignore[attr-defined]
register_model(_InstructionSetType)(models.OpaqueModel)
unbox(_InstructionSetType)(lambda kind, value, code: NativeValue(code.context.get_dummy_value()))


@intrinsic  # type: ignore[untyped-decorator]
def weight_format(typing_context: Value, target: Value) -> Value:
    """Return the instruction set's `panel_outputs`, `has_vnni`, `weight_peak` and `weight_norm`."""
    chosen = target.instructions
    result = types.Tuple([types.intp, types.boolean, types.float32, types.float32])
    constants = (chosen.panel_outputs, chosen.has_vnni, chosen.weight_peak, chosen.weight_norm)

    def generate(context: Value, builder: Value, signature: Value, arguments: Value) -> Value:
        return context.make_tuple(builder, result, list(map(context.get_constant, result, constants)))

    return result(target), generate


@intrinsic  # type: ignore[untyped-decorator]
def quantise_block(typing_context: Value, target: Value, source: Value, out: Value) -> Value:
    """Quantise the BLOCK floats at `source` to bytes at `out`, and return their scale."""
    instructions = target.instructions

    def generate(context: Value, builder: Value, signature: Value, arguments: Value) -> Value:
        code = VectorBuilder(builder, instructions.vector_outputs)
        _target, source, out = arguments
        vectors = [code.load(code.floats, source, code.vector_bytes * i) for i in range(BLOCK // code.lanes)]
        scale = _block_scale(code, instructions, vectors)
        inverse = builder.fdiv(code.constant(1.0), scale)
        for i, vector in enumerate(vectors):
            shifted = code.multiply_add(vector, inverse, code.constant(ZERO_POINT + 0.5))
            rounded = builder.fptosi(shifted, code.int32s)
            code.store(builder.trunc(rounded, ir.VectorType(INT8, code.lanes)), out, code.lanes * i)
        return builder.extract_element(scale, INT32(0))

    return types.float32(target, types.intp, types.intp), generate


def _block_scale(code: VectorBuilder, instructions: InstructionSet, vectors: list[Value]) -> Value:
    """Emit, in every lane, the least scale that keeps a block within the instruction set's limits."""
    peak = code.constant(0.0)
    for vector in vectors:
        peak = code.maximum(peak, code.call_on_floats("fabs", vector))
    by_peak = code.builder.fmul(peak, code.constant(1 / 127))
    by_norm = code.constant(MIN_SCALE)
    if not instructions.has_vnni:
        norms = _norms_of_sums(code, vectors)
        by_norm = code.multiply_add(norms, code.constant(1 / instructions.activation_norm), by_norm)
    scale = code.maximum(by_peak, by_norm)
    for distance in code.butterfly_distances():
        scale = code.maximum(scale, code.swap_lanes(scale, distance))
    return scale


def _norms_of_sums(code: VectorBuilder, vectors: list[Value]) -> Value:
    """Emit, in each lane, the norm of the block's inputs that go into the same 16-bit sum as that lane's."""
    squares = code.constant(0.0)
    for vector in vectors:
        squares = code.multiply_add(vector, vector, squares)
    for distance in (1, 4):  # inputs 0, 1, 4 and 5 of every eight share a sum
        squares = code.builder.fadd(squares, code.swap_lanes(squares, distance))
    return code.call_on_floats("sqrt", squares)


@intrinsic  # type: ignore[untyped-decorator]
def multiply_tile(
    typing_context: Value,
    target: Value,
    tile: Value,
    row_scales: Value,
    panel: Value,
    upcoming: Value,
    output_scales: Value,
    bias: Value,
    out: Value,
    blocks: Value,
    out_row_bytes: Value,
) -> Value:
    """Multiply a tile of activations by a panel of weights, and store a row of floats for each of its rows.

    Meanwhile one cache line is fetched at each step, from the address `upcoming` onwards.
    """
    instructions = target.instructions

    def generate(context: Value, builder: Value, signature: Value, arguments: Value) -> None:
        code = VectorBuilder(builder, instructions.vector_outputs)
        _target, tile, row_scales, panel, upcoming, output_scales, bias, out, blocks, out_row_bytes = (
            arguments
        )
        cells = list(product(range(TILE_ROWS), range(instructions.panel_vectors)))
        totals = {cell: cgutils.alloca_once_value(builder, code.constant(0.0)) for cell in cells}
        with cgutils.for_range(builder, blocks) as block:
            sums = _block_sums(
                code,
                instructions,
                code.address(tile, block.index, TILE_ROWS * BLOCK),
                code.address(panel, block.index, instructions.block_bytes),
                code.address(upcoming, block.index, STEPS * CACHE_LINE_BYTES),
            )
            scales = code.address(row_scales, block.index, FLOAT_BYTES * TILE_ROWS)
            for (row, vector), total in totals.items():
                scale = code.broadcast(code.load(FLOAT, scales, FLOAT_BYTES * row))
                block_sum = builder.sitofp(sums[row, vector], code.floats)
                builder.store(code.multiply_add(block_sum, scale, builder.load(total)), total)
        for (row, vector), total in totals.items():
            offset = code.vector_bytes * vector
            scale = code.load(code.floats, output_scales, offset)
            result = code.multiply_add(builder.load(total), scale, code.load(code.floats, bias, offset))
            code.store(result, code.address(out, out_row_bytes, row), offset)

    return types.void(target, *[types.intp] * 9), generate


def _block_sums(
    code: VectorBuilder, instructions: InstructionSet, activations: Value, weights: Value, upcoming: Value
) -> dict[_Cell, Value]:
    """Emit the loop over the steps of one block, and return each cell's sums in 32 bits."""
    builder = code.builder
    offsets = [code.vector_bytes * vector for vector in range(instructions.panel_vectors)]
    sum_type = code.int32s if instructions.has_vnni else code.int16s
    sums = {
        cell: cgutils.alloca_once(builder, sum_type)
        for cell in product(range(TILE_ROWS), range(len(offsets)))
    }
    for (_row, vector), variable in sums.items():
        builder.store(code.load(sum_type, weights, offsets[vector]), variable)
    with cgutils.for_range(builder, weights.type(STEPS)) as step:
        step_weights = code.address(weights, step.index, instructions.step_bytes)
        step_activations = code.address(activations, step.index, STEP_INPUTS)
        code.prefetch(code.address(upcoming, step.index, CACHE_LINE_BYTES))
        # The block's starting sums come before its first step.
        columns = [code.load(code.int8s, step_weights, instructions.step_bytes + at) for at in offsets]
        for row in range(TILE_ROWS):
            four_inputs = code.load(INT32, step_activations, row * BLOCK)
            repeated = builder.bitcast(code.broadcast(four_inputs), code.int8s)
            for vector, column in enumerate(columns):
                variable = sums[row, vector]
                builder.store(_add_products(code, builder.load(variable), repeated, column), variable)
    return {cell: _widen(code, builder.load(variable)) for cell, variable in sums.items()}


def _add_products(code: VectorBuilder, sums: Value, activations: Value, weights: Value) -> Value:
    """Emit the sums plus the bytes' products: four to each 32-bit sum, or two to each 16-bit one."""
    if sums.type == code.int16s:
        return code.builder.add(sums, code.call("x86.avx2.pmadd.ub.sw", code.int16s, activations, weights))
    # LLVM has the one name for both encodings, and takes AVX-VNNI's where there is no AVX-512.
    operands = (code.builder.bitcast(operand, code.int32s) for operand in (activations, weights))
    return code.call(f"x86.avx512.vpdpbusd.{8 * code.vector_bytes}", code.int32s, sums, *operands)


def _widen(code: VectorBuilder, sums: Value) -> Value:
    """Emit one 32-bit sum for each output. Multiplying by ones adds an output's two 16-bit sums."""
    if sums.type == code.int32s:
        return sums
    return code.call("x86.avx2.pmadd.wd", code.int32s, sums, code.int16s([1] * code.int16s.count))
