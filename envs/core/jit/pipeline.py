"""Numba's passes, less those that a plain function has no use for.

A function is plain if it has no inner function or comprehension, and no `try`, `with` or `yield`.
Any other goes through Numba's own pipeline.
"""

import functools
import importlib
import inspect
from types import CodeType
from typing import Any

from numba.core import compiler, errors, ir_utils, ssa, transforms, typed_passes, untyped_passes
from numba.core.compiler_machinery import _pass_registry
from numba.core.targetconfig import ConfigStack

from pastryzoo.envs.core.jit.lowering import Lower, builtin_signature
from pastryzoo.envs.core.jit.sharing import ClaimedError


def is_plain(code: CodeType) -> bool:
    has_inner_code = any(isinstance(constant, CodeType) for constant in code.co_consts)
    return not (has_inner_code or code.co_exceptiontable or code.co_flags & inspect.CO_GENERATOR)


@functools.cache
def import_implementations() -> None:
    """Numba would import SciPy's BLAS only to see that it is there, which is most of this time."""
    from numba.np import linalg

    check, linalg.ensure_blas = linalg.ensure_blas, lambda: None
    try:
        importlib.import_module("numba.np.arraymath")
    finally:
        linalg.ensure_blas = check


class _Memo:
    """A typing context that remembers its answers. Numba asks the same few questions many times."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._signatures: dict[Any, Any] = {}
        self.resolve_getattr = functools.cache(context.resolve_getattr)
        self.resolve_setattr = functools.cache(context.resolve_setattr)
        self.resolve_setitem = functools.cache(context.resolve_setitem)
        self.unify_pairs = functools.cache(context.unify_pairs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        key = function, tuple(arguments), tuple(dict(keywords).items())
        if key not in self._signatures:
            resolve = self._context.resolve_function_type
            self._signatures[key] = resolve(function, arguments, keywords)
        return self._signatures[key]


_memo_of = functools.cache(_Memo)
forget_types = _memo_of.cache_clear
"""Call it after each program, since a module's globals may change before the next."""


class _Inference:
    """The typing context of one plain function, and not of Numba's own code that it calls."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self.claimed: ClaimedError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if not keywords and (signature := builtin_signature(self, function, arguments)):
            return signature
        try:
            return self._context.resolve_function_type(function, arguments, keywords)
        except ClaimedError as error:
            # After this kind of error Numba types the other calls, which compiles them.
            self.claimed = error
            raise errors.TypingError("another process is compiling this") from None


class _Lowering(typed_passes.BaseNativeLowering):  # type: ignore[misc]
    _name = "native_lowering"
    lowering_class = Lower


def _join_back_edges(state: Any) -> None:
    state.func_ir.blocks = transforms.canonicalize_cfg(state.func_ir.blocks)


def _to_ssa(state: Any) -> None:
    state.func_ir = ssa.reconstruct_ssa(state.func_ir)
    state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)


def _from_ssa(state: Any) -> None:
    state.func_ir = typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
    state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)


def _prune_branches(state: Any) -> None:
    untyped_passes.dead_branch_prune(state.func_ir, state.args)


def _stock(kind: type) -> Any:
    return _pass_registry.get(kind).pass_inst.run_pass


def _infer_types(state: Any) -> None:
    context = state.typingctx
    state.typingctx = inference = _Inference(context)
    try:
        _stock(typed_passes.NopythonTypeInference)(state)
    except errors.NumbaError:
        if not inference.claimed:
            raise
    state.typingctx = context
    # Even if the callee came in time: the types must not depend on when it did.
    if inference.claimed:
        raise inference.claimed


# Numba also works out each variable's lifetime after most passes, for its reference counts.
_TYPING = (
    _stock(untyped_passes.TranslateByteCode),
    _stock(untyped_passes.FixupArgs),
    _join_back_edges,
    _stock(untyped_passes.RewriteSemanticConstants),
    _prune_branches,
    _stock(untyped_passes.GenericRewrites),
    _stock(untyped_passes.RewriteDynamicRaises),
    _stock(untyped_passes.InlineInlinables),
    _stock(untyped_passes.FindLiterallyCalls),
    _stock(untyped_passes.LiteralUnroll),
    _to_ssa,
    _prune_branches,
    _stock(untyped_passes.LiteralPropagationSubPipelinePass),
    _infer_types,
)
_LOWERING = (
    _from_ssa,
    _stock(typed_passes.InlineOverloads),
    _stock(typed_passes.NoPythonSupportedFeatureValidation),
    _Lowering().run_pass,
    _stock(typed_passes.NoPythonBackend),
)


def _install_new_definitions(context: Any) -> None:
    """After each failed look-up, Numba's `refresh` would also run some fifty imports again."""
    for registry in list(context._registries):
        context.install_registry(registry)


class PlainCompiler(compiler.CompilerBase):  # type: ignore[misc]
    passes: tuple[Any, ...] = _TYPING + _LOWERING

    def _compile_core(self) -> Any:
        state = self.state
        state.typingctx = state.targetctx.typing_context = _memo_of(state.typingctx)
        state.targetctx.refresh = functools.partial(_install_new_definitions, state.targetctx)
        with ConfigStack().enter(state.flags.copy()):
            for run_pass in self.passes:
                run_pass(state)
        return state.get("cr")


class TypingCompiler(PlainCompiler):
    passes = _TYPING
