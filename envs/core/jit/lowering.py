"""Short intermediate code for what rules mostly do: fields, indexing, `range` loops and calls.

Numba's own code for these copies whole structures through the stack, some forty instructions for
one `table.hand[seat]`. LLVM reduces both to the same few, but writing, parsing and reducing the
long form was most of the time spent compiling. Whatever is not handled here is left to Numba.
"""

import collections
import operator
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, errors, ir, lowering, types
from numba.cpython.builtins import do_minmax
from numba.np.arrayobj import load_item, store_item

_int64 = cgutils.intp_t
_NUMBERS = (types.Integer, types.Float, types.Boolean)
_MEMINFO, _PARENT, _NITEMS, _ITEMSIZE, _DATA, _SHAPE, _STRIDES = range(7)
"""The members of Numba's structure for an array."""


def _is_contiguous(kind: Any) -> bool:
    return type(kind) in (types.Array, types.NestedArray) and kind.layout == "C" and kind.ndim > 0


def _index_types(array: Any, index: Any) -> list[Any]:
    """The types of the integers in an index; none if it is any other kind of indexing."""
    kinds = list(index) if isinstance(index, types.BaseTuple) else [index]
    is_plain = _is_contiguous(array) and all(isinstance(kind, types.Integer) for kind in kinds)
    return kinds if is_plain else []


def builtin_signature(typing: Any, function: Any, arguments: Any) -> Any:
    """That of `min`, `max` or `int` on numbers, else None. Numba would compile one for each."""
    builtin, kinds = getattr(function, "typing_key", None), [*map(types.unliteral, arguments)]
    if not all(isinstance(kind, _NUMBERS) for kind in kinds):
        return None
    if builtin in (min, max) and len(kinds) > 1:
        return typing.unify_types(*kinds)(*kinds)
    if builtin is int and len(kinds) == 1:
        return (kinds[0] if isinstance(kinds[0], types.Integer) else types.intp)(*kinds)
    return None


class Lower(lowering.Lower):  # type: ignore[misc]
    """For a function with no reference counts and no `try`."""

    def _find_singly_assigned_variable(self) -> None:
        """The variables that need no slot on the stack."""
        super()._find_singly_assigned_variable()
        assigned = collections.Counter(
            each.target.name
            for block in self.blocks.values()
            for each in block.find_insts(ir.Assign)
        )
        first = (each.target.name for each in self.blocks[self.firstblk].find_insts(ir.Assign))
        self._singly_assigned_vars.update(name for name in first if assigned[name] == 1)

    def pre_block(self, block: Any) -> None:
        self._cur_ir_block = block

    def lower_block(self, block: Any) -> None:
        self.pre_block(block)
        for statement in block.body:
            self.loc = statement.loc
            try:
                self.lower_inst(statement)
            except errors.NumbaError as error:
                error.add_context(f'lowering "{statement}" at {self.loc}')
                raise

    def lower_inst(self, inst: Any) -> Any:
        if isinstance(inst, ir.Assign) and not self.context.enable_debuginfo:
            value = self.lower_assign(self.typeof(inst.target.name), inst)
            return self.storevar(value, inst.target.name)
        if isinstance(inst, ir.StaticSetItem) and _is_contiguous(self.typeof(inst.target.name)):
            if inst.index == slice(None) and isinstance(self.typeof(inst.value.name), _NUMBERS):
                return self._fill(inst.target, inst.value)
            signature = self.fndesc.calltypes[inst]
            if inst.index_var and isinstance(self.typeof(inst.index_var.name), types.Integer):
                return self.lower_setitem(inst.target, inst.index_var, inst.value, signature)
        return super().lower_inst(inst)

    def lower_assign(self, ty: Any, inst: Any) -> Any:
        if isinstance(ty, types.Dispatcher) and isinstance(inst.value, ir.Global | ir.FreeVar):
            # A call needs only the type. Numba's value is an address, which cannot be cached.
            return self.context.get_dummy_value()
        return super().lower_assign(ty, inst)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op == "getattr":
            owner = self.typeof(expr.value.name)
            if isinstance(owner, types.Record) and isinstance(resty, types.NestedArray):
                return self._field(self.loadvar(expr.value.name), owner.offset(expr.attr), resty)
        elif expr.op == "static_getitem" and expr.index_var:
            if _index_types(self.typeof(expr.value.name), self.typeof(expr.index_var.name)):
                return self.lower_getitem(resty, expr, expr.value, expr.index_var, None)
        elif expr.op == "getiter" and resty == types.range_iter64_type:
            if self._counts_up_by_one(expr.value):
                return self._range_iterator(self.loadvar(expr.value.name))
        elif expr.op == "iternext" and self.typeof(expr.value.name) == types.range_iter64_type:
            return self._next_in_range(self.loadvar(expr.value.name), resty)
        elif expr.op in ("pair_first", "pair_second"):
            pair = self.loadvar(expr.value.name)
            return self.builder.extract_value(pair, int(expr.op == "pair_second"))
        return super().lower_expr(resty, expr)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        signature = self.fndesc.calltypes[expr]
        if op in (operator.pow, operator.ipow) or not isinstance(signature.args[0], _NUMBERS):
            return super().lower_binop(resty, expr, op)
        typing = self.context.typing_context
        function = typing.resolve_value_type(op)
        operands = tuple(map(self._cast_var, (expr.lhs, expr.rhs), signature.args))
        resolved = typing.resolve_function_type(function, signature.args, {})
        result = self.context.get_function(function, resolved)(self.builder, operands)
        return self.context.cast(self.builder, result, signature.return_type, resty)

    def _structure(self, kind: Any, members: list[Any]) -> Any:
        """Constant members cost no instruction."""
        constants = [
            each if isinstance(each, llvm.Constant) else each.type(None) for each in members
        ]
        structure = kind(constants)
        for place, member in enumerate(members):
            if member is not constants[place]:
                structure = self.builder.insert_value(structure, member, place)
        return structure

    # Arrays

    def _array(self, kind: Any, data: Any, shape: Any, strides: Any, itemsize: Any) -> Any:
        structure, items = self.context.get_value_type(kind), shape[0]
        for length in shape[1:]:
            items = self._product(items, length)
        members = [structure.elements[_MEMINFO](None), structure.elements[_PARENT](None)]
        axes = [self._structure(structure.elements[_SHAPE], each) for each in (shape, strides)]
        return self._structure(structure, [*members, items, itemsize, data, *axes])

    def _product(self, first: Any, second: Any) -> Any:
        if isinstance(first, llvm.Constant) and isinstance(second, llvm.Constant):
            return _int64(first.constant * second.constant)
        return self.builder.mul(first, second, flags=["nsw"])

    def _field(self, record: Any, offset: int, kind: Any) -> Any:
        item = self.context.get_data_type(kind.dtype)
        data = cgutils.get_record_member(self.builder, record, offset, item)
        shape, strides = ([_int64(each) for each in axes] for axes in (kind.shape, kind.strides))
        return self._array(kind, data, shape, strides, _int64(kind.size))

    def _axes(self, array: Any, kind: Any, member: int, first: int = 0) -> list[Any]:
        """The shape or the strides, from an axis on. A field's are in its type."""
        if isinstance(kind, types.NestedArray):
            return [
                _int64(each) for each in (kind.shape if member == _SHAPE else kind.strides)[first:]
            ]
        return [
            self.builder.extract_value(array, [member, axis]) for axis in range(first, kind.ndim)
        ]

    def _item_pointer(self, array: Any, kind: Any, index: Any) -> Any:
        builder, index_type, value = self.builder, self.typeof(index.name), self.loadvar(index.name)
        kinds = _index_types(kind, index_type)
        is_tuple = isinstance(index_type, types.BaseTuple)
        places = cgutils.unpack_tuple(builder, value, len(kinds)) if is_tuple else [value]
        shape, offset = self._axes(array, kind, _SHAPE), None
        for axis, (place, place_type) in enumerate(zip(places, kinds, strict=True)):
            wide = types.intp if place_type.signed else types.uintp
            place = self.context.cast(builder, place, place_type, wide)
            if place_type.signed and getattr(place_type, "literal_value", -1) < 0:
                is_negative = builder.icmp_signed("<", place, _int64(0))
                place = builder.select(is_negative, builder.add(place, shape[axis]), place)
            if self.context.enable_boundscheck:
                cgutils.do_boundscheck(self.context, builder, place, shape[axis], axis)
            for length in shape[axis + 1 :]:
                place = builder.mul(place, length)
            offset = place if offset is None else builder.add(offset, place)
        return builder.gep(builder.extract_value(array, _DATA), [offset])

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        kind = self.typeof(value.name)
        if not (indexed := len(_index_types(kind, self.typeof(index.name)))):
            return super().lower_getitem(resty, expr, value, index, signature)
        array = self.loadvar(value.name)
        pointer = self._item_pointer(array, kind, index)
        if indexed == kind.ndim:
            found, item = kind.dtype, load_item(self.context, self.builder, kind, pointer)
        else:
            found = kind.copy(ndim=kind.ndim - indexed)
            shape, strides = (self._axes(array, kind, each, indexed) for each in (_SHAPE, _STRIDES))
            itemsize = self.builder.extract_value(array, _ITEMSIZE)
            item = self._array(found, pointer, shape, strides, itemsize)
        return self.context.cast(self.builder, item, found, resty)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        kind = self.typeof(target.name)
        indexed = len(_index_types(kind, self.typeof(index.name)))
        if not indexed or indexed < kind.ndim or not isinstance(kind.dtype, _NUMBERS):
            return super().lower_setitem(target, index, value, signature)
        pointer = self._item_pointer(self.loadvar(target.name), kind, index)
        store_item(self.context, self.builder, kind, self._cast_var(value, kind.dtype), pointer)
        return None

    def _fill(self, target: Any, value: Any) -> None:
        """`target[:] = value`."""
        builder, kind, array = self.builder, self.typeof(target.name), self.loadvar(target.name)
        item, data = self._cast_var(value, kind.dtype), builder.extract_value(array, _DATA)
        with cgutils.for_range(builder, builder.extract_value(array, _NITEMS)) as loop:
            store_item(self.context, builder, kind, item, builder.gep(data, [loop.index]))

    # Loops

    def _counts_up_by_one(self, variable: Any) -> bool:
        calls = self.func_ir._definitions[variable.name]
        return len(calls) == 1 and self._is_simple_range(calls[0])

    def _is_simple_range(self, call: Any) -> bool:
        return (
            isinstance(call, ir.Expr)
            and call.op == "call"
            and getattr(self.typeof(call.func.name), "typing_key", None) is range
            and self.fndesc.calltypes[call].return_type == types.range_state64_type
            and not call.vararg
            and len(call.args) < 3
        )

    def _range_iterator(self, bounds: Any) -> Any:
        builder = self.builder
        start, stop = (builder.extract_value(bounds, place) for place in range(2))
        value, left = (
            cgutils.alloca_once_value(builder, each) for each in (start, builder.sub(stop, start))
        )
        kind = self.context.get_value_type(types.range_iter64_type)
        return self._structure(kind, [value, stop, _int64(1), left])

    def _next_in_range(self, iterator: Any, pair: Any) -> Any:
        builder = self.builder
        value_at, step, left_at = (builder.extract_value(iterator, place) for place in (0, 2, 3))
        value, left = builder.load(value_at), builder.load(left_at)
        is_valid = builder.icmp_signed(">", left, _int64(0))
        with builder.if_then(is_valid):
            builder.store(builder.sub(left, _int64(1), flags=["nsw"]), left_at)
            builder.store(builder.add(value, step, flags=["nsw"]), value_at)
        return self._structure(self.context.get_value_type(pair), [value, is_valid])

    # Calls

    def _lower_call_normal(self, fnty: Any, expr: Any, signature: Any) -> Any:
        arguments = self.fold_call_args(fnty, signature, expr.args, expr.vararg, expr.kws)
        if self._is_simple_range(expr):
            bounds = [_int64(0), *arguments, _int64(1)][-3:]
            return self._structure(self.context.get_value_type(signature.return_type), bounds)
        if builtin_signature(self.context.typing_context, fnty, signature.args):
            if fnty.typing_key is int:
                return self.context.cast(
                    self.builder, *arguments, *signature.args, signature.return_type
                )
            better = operator.lt if fnty.typing_key is min else operator.gt
            return do_minmax(self.context, self.builder, signature.args, arguments, better)
        is_ours = isinstance(fnty, types.Dispatcher) and hasattr(fnty.dispatcher, "callee")
        if is_ours and not isinstance(signature.return_type, types.Optional):
            return self._call(fnty.dispatcher.callee(signature.args), arguments)
        if signature.recvr:
            arguments = [self.loadvar(expr.func.name), *arguments]
        return self.context.get_function(fnty, signature)(self.builder, arguments, self.loc)

    def _call(self, callee: Any, arguments: Any) -> Any:
        """With no `try` to catch it, an error's code and details go straight to the caller."""
        builder, context, descriptor = self.builder, self.context, callee.descriptor
        context.add_linking_libs([callee.library])
        function = context.declare_function(builder.module, descriptor)
        result = cgutils.alloca_once(builder, function.args[0].type.pointee)
        unpacked = context.get_arg_packer(descriptor.argtypes).as_arguments(builder, arguments)
        code = builder.call(function, [result, builder.function.args[1], *unpacked])
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, code)):
            builder.ret(code)
        return context.get_returned_value(builder, descriptor.restype, builder.load(result))
