"""From Numba's intermediate code to machine code, without doing the same work twice.

Numba optimises every function together with all its callees, and makes machine code and a Python
wrapper of it, so a rule at the bottom of a chain of calls is compiled again at every level. Here a
callee stays intermediate code, until a program is made of a function that Python calls. A large
callee that many programs need can be a unit, whose machine code they share.
"""

from typing import Any, NamedTuple

import llvmlite.binding as llvm
from numba.core import compiler, config, types
from numba.core.codegen import JITCodeLibrary

from pastryzoo.envs.core.jit.pipeline import PlainCompiler, TypingCompiler, is_plain

Units = dict[str, Any]
"""Machine code, by the name of its function. Each comes after those that it calls."""

_MOST_LINES_INLINED = 60
_RECORDS_AND_NUMBERS = (types.Record, types.Number, types.Boolean)
_loaded_units: dict[str, Any] = {}


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def __init__(self, context: Any, name: str) -> None:
        super().__init__(context.codegen(), name)
        self.enable_object_caching()
        self.units: Units = {}
        self.is_for_this_process = False
        self.has_long_loops = True

    def add_linking_library(self, library: Any) -> None:
        super().add_linking_library(library)
        if isinstance(library, _Library):
            self.is_for_this_process |= library.is_for_this_process
            for name, code in library.units.items():
                self.units.setdefault(name, code)

    def _optimize_functions(self, module: Any) -> None:
        # All optimising waits until the callees are linked in.
        module.data_layout = self._codegen._data_layout

    def _pass_builder(self, level: int) -> Any:
        tuning = llvm.create_pipeline_tuning_options(speed_level=level)
        tuning.loop_vectorization, tuning.slp_vectorization = self.has_long_loops, True
        return llvm.create_pass_builder(self._codegen._tm, tuning)


class _Intermediate(_Library):
    def _optimize_final_module(self) -> None:
        """Tidy the function, and have it inlined if it turns out small."""
        module, inliner = self._final_module, llvm.create_new_module_pass_manager()
        inliner.add_always_inliner_pass()
        inliner.run(module, self._pass_builder(2))
        for function in module.functions:
            if function.linkage == llvm.Linkage.external and not function.is_declaration:
                _tidying().run(function, self._pass_builder(2))
                # LLVM would not inline calls in branches that it guesses to be rare.
                is_small = str(function).count("\n  ") <= _MOST_LINES_INLINED
                if is_small and b"noinline" not in b" ".join(function.attributes):
                    function.add_function_attribute("alwaysinline")

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        # A unit's callers get none of its code.
        has_code = any(not function.is_declaration for function in self._final_module.functions)
        return super()._get_module_for_linking() if has_code else self._final_module


class _Machine(_Library):
    def _optimize_final_module(self) -> None:
        # Knowing every caller, LLVM can drop a callee's error code and its unused arguments.
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        builder = self._pass_builder(int(config.OPT))
        builder.getModulePassManager().run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        _load_units(self._codegen, self.units)
        super()._finalize_final_module()


def _tidying() -> Any:
    """Only the cheapest passes, since all of them run again on the whole program."""
    passes = llvm.create_new_function_pass_manager()
    # The second round takes the structures that held pointers to the first's.
    for _ in range(2):
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
    return passes


def _load_units(codegen: Any, units: Units) -> None:
    for name, code in units.items():
        if name not in _loaded_units:
            _loaded_units[name] = codegen.unserialize_library(code)


class Callee(NamedTuple):
    """A function as other compiled code needs it."""

    signature: Any
    descriptor: Any
    library: Any


def make_callee(dispatcher: Any, arguments: tuple[Any, ...], is_unit: bool) -> tuple[Callee, Any]:
    """The callee, and what `load_callee` needs; None if it holds addresses of this process."""
    if "print" in dispatcher.py_func.__code__.co_names:
        # Printing needs the Python objects that only a program has, and would hang without them.
        program = _compile(dispatcher, arguments, _Machine, True)
        program.library.is_for_this_process = True
        return Callee(program.signature, program.fndesc, program.library), None
    result = _compile(dispatcher, arguments, _Machine if is_unit else _Intermediate, False)
    library, descriptor = result.library, result.fndesc
    is_for_this_process = library.has_dynamic_globals or library.is_for_this_process
    if is_unit:
        name, unit = descriptor.mangled_name, library
        _loaded_units[name] = unit
        library = _Intermediate(dispatcher.targetctx, name)
        library.units = unit.units | {name: unit.serialize_using_object_code()}
        library.is_for_this_process = is_for_this_process
        library._finalize_final_module()
    descriptor.typemap = descriptor.calltypes = None
    stored = result.signature, descriptor, library._final_module.as_bitcode(), library.units
    return Callee(result.signature, descriptor, library), None if is_for_this_process else stored


def load_callee(context: Any, stored: Any) -> Callee:
    signature, descriptor, code, units = stored
    library = _Intermediate(context, descriptor.mangled_name)
    library._final_module, library.units = llvm.parse_bitcode(code), units
    library._finalize_final_module()
    return Callee(signature, descriptor, library)


def make_program(dispatcher: Any, arguments: tuple[Any, ...]) -> tuple[Any, Any]:
    """Numba's `CompileResult`, and likewise what `load_program` needs."""
    program = _compile(dispatcher, arguments, _Machine, True)
    if program.library.has_dynamic_globals or program.library.is_for_this_process:
        return program, None
    return program, (program._replace(type_annotation="")._reduce(), program.library.units)


def load_program(context: Any, stored: Any) -> Any:
    parts, units = stored
    _load_units(context.codegen(), units)
    return compiler.CompileResult._rebuild(context, *parts)


def make_callees_of(dispatcher: Any, arguments: tuple[Any, ...]) -> None:
    """Type a function, which compiles what it calls, and go no further."""
    if is_plain(dispatcher.py_func.__code__):
        _compile(dispatcher, arguments, _Intermediate, False, TypingCompiler)


def _compile(
    dispatcher: Any, arguments: tuple[Any, ...], kind: type, for_python: bool, pipeline: Any = None
) -> Any:
    flags = compiler.Flags()
    dispatcher.targetdescr.options.parse_as_flags(flags, dispatcher.targetoptions)
    flags.no_compile = flags.no_cpython_wrapper = not for_python
    function, context = dispatcher.py_func, dispatcher.targetctx
    library = kind(context, function.__qualname__)
    # Loops over a record's fields are short: vector code for them is slow to make, and to run.
    library.has_long_loops = not all(isinstance(each, _RECORDS_AND_NUMBERS) for each in arguments)
    pipeline = pipeline or (PlainCompiler if is_plain(function.__code__) else compiler.Compiler)
    return compiler.compile_extra(
        dispatcher.typingctx, context, function, arguments, None, flags, {}, library, pipeline
    )
