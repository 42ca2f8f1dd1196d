"""Terms and programs as text: in the language, which reads back unchanged, and as mathematics for people."""

import re
from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import groupby

from symdiag.logic.operators import INFIX, POWER_LEVEL, RELATION_LEVEL, SIGN_LEVEL
from symdiag.logic.program import INFERRED, LANGUAGE_VERSION, OF_THE_PROBLEM, Program, Signature, Statement
from symdiag.logic.terms import App, Atom, Bind, Call, Num, Sym, Term

_PLAIN_NAME = re.compile(r"[a-z][A-Za-z0-9_]*")
_ATOMIC = POWER_LEVEL + 1
_MAX_PLACES = 30
_SHORT_BITS = 2_000
"""`str` may refuse a longer integer."""
_SHOWN_DIGITS = 40


@lru_cache(maxsize=1024)
def format_name(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) and name != "mod" else _quote(name, "'")


def format_string(text: str) -> str:
    return _quote(text, '"')


def _quote(text: str, mark: str) -> str:
    escaped = text.replace("\\", "\\\\").replace(mark, "\\" + mark)
    if escaped.isprintable():
        return mark + escaped + mark
    return mark + "".join(c if c.isprintable() else f"\\x{ord(c):x}\\" for c in escaped) + mark


def _digits(value: int) -> str:
    return str(value) if value.bit_length() < _SHORT_BITS else format(Decimal(value), "f")


def _decimal(value: int | Fraction, max_places: int) -> str | None:
    """`value` as a decimal, if it has one that ends within `max_places`."""
    if value.denominator == 1:
        return _digits(value.numerator)
    if 10**max_places % value.denominator:
        return None
    whole, rest = divmod(abs(value.numerator) * 10**max_places // value.denominator, 10**max_places)
    return f"{'-' if value < 0 else ''}{_digits(whole)}.{rest:0{max_places}d}".rstrip("0")


def show_number(value: Fraction) -> str:
    """A number for people: a short decimal, else a fraction, else its leading digits."""
    if max(abs(value.numerator), value.denominator) >= 10**_SHOWN_DIGITS:
        return f"about {Context(prec=6).divide(Decimal(value.numerator), Decimal(value.denominator)):e}"
    return _decimal(value, 6) or f"{value.numerator}/{value.denominator}"


class _Notation:
    """The language's own notation."""

    def text(self, term: Term, at_least: int = 0) -> str:
        text, level = self.spell(term)
        return text if level >= at_least else f"({text})"

    def spell(self, term: Term) -> tuple[str, int]:
        if isinstance(term, App):
            return self._infix(term) if term.op in INFIX else self._prefix(term)
        if isinstance(term, Num):
            value = term.number
            if isinstance(value, int):
                return _digits(value), SIGN_LEVEL if value < 0 else _ATOMIC
            text = _decimal(value, _MAX_PLACES) or f"{_digits(value.numerator)}r{_digits(value.denominator)}"
            return text, SIGN_LEVEL if text[0] == "-" else _ATOMIC
        if isinstance(term, (Sym, Atom)):
            return self.name(term.name), _ATOMIC
        if isinstance(term, Call):
            return f"{self.name(term.name)}({self.commas(term.args)})", _ATOMIC
        return f"{term.op}({self.name(term.var)}, {self.commas((term.domain, term.body))})", _ATOMIC

    def _infix(self, term: App) -> tuple[str, int]:
        op, (first, *rest), level = term.op, term.args, INFIX[term.op]
        regroups = op in "+*" and isinstance(first, App) and first.op == op
        texts = [self.text(first, level + (regroups or level in (RELATION_LEVEL, POWER_LEVEL)))]
        for arg in rest:
            text, binds = self.spell(arg)
            texts.append(f"({text})" if binds <= level or (text[:1] == "-" and level > RELATION_LEVEL) else text)
        return self.infix(op).join(texts), level

    def _prefix(self, term: App) -> tuple[str, int]:
        match term.op, term.args:
            case "neg", (inner,):
                return "-" + self.text(inner, _ATOMIC + isinstance(inner, Num)), SIGN_LEVEL
            case "list", items:
                return f"[{self.commas(items)}]", _ATOMIC
            case "distinct", items:
                return f"distinct([{self.commas(items)}])", _ATOMIC
            case "qty" | "magnitude", (value, Atom(unit)):
                return f"{term.op}({self.text(value)}, {format_string(unit)})", _ATOMIC
        return f"{term.op}({self.commas(term.args)})" if term.args else term.op, _ATOMIC

    def commas(self, terms: Iterable[Term]) -> str:
        return ", ".join([self.spell(term)[0] for term in terms])

    def name(self, name: str) -> str:
        return format_name(name)

    def infix(self, op: str) -> str:
        return op if op == "^" else f" {op} "


class _Mathematics(_Notation):
    """The notation of messages. It is never read back."""

    _SIGNS = (("*", "×"), ("\\=", "≠"), ("=<", "≤"), (">=", "≥"))

    def spell(self, term: Term) -> tuple[str, int]:
        match term:
            case Num(value):
                text = show_number(value)
                return text, INFIX["/"] if "/" in text or " " in text else SIGN_LEVEL if value < 0 else _ATOMIC
            case App("*", (Num(factor), Sym(name))) if factor.denominator == 1 < factor and len(self.name(name)) == 1:
                return f"{show_number(factor)}{self.name(name)}", INFIX["*"]
            case App("pi"):
                return "π", _ATOMIC
            case App("imag"):
                return "i", _ATOMIC
            case App("sqrt", (inner,)):
                return "√" + self.text(inner, _ATOMIC), POWER_LEVEL
            case App("factorial", (inner,)):
                return self.text(inner, _ATOMIC) + "!", POWER_LEVEL
            case App("qty", (value, Atom(unit))):
                return f"{self.text(value, SIGN_LEVEL)} {unit}", INFIX["*"]
            case App("approx", (left, right, _)):
                return f"{self.text(left)} ≈ {self.text(right)}", RELATION_LEVEL
            case App("and" | "or" as op, parts):
                return f" {op} ".join(self.text(part, RELATION_LEVEL) for part in parts), 0
            case App("implies", (condition, consequence)):
                return f"if {self.text(condition)} then {self.text(consequence)}", 0
            case App("not", (inner,)):
                return "not " + self.text(inner, _ATOMIC), RELATION_LEVEL
            case Bind("forall" | "exists" as op, var, domain, body):
                return f"for {'all' if op == 'forall' else 'some'} {var} in {self.text(domain)}, {self.text(body)}", 0
        return super().spell(term)

    def name(self, name: str) -> str:
        return name.partition("#")[0]

    def infix(self, op: str) -> str:
        return super().infix(dict(self._SIGNS).get(op, op))


@lru_cache(maxsize=256)
def format_term(term: Term) -> str:
    return _Notation().text(term)


def show_term(term: Term) -> str:
    """`term` for a message. A name such as `x#2`, the second meaning of a reused letter, is shown as `x`."""
    return _Mathematics().text(term)


def _names(names: Iterable[str]) -> str:
    return f"[{', '.join(map(format_name, names))}]"


def format_signature(signature: Signature) -> list[str]:
    lines = [
        f"sort({format_name(sort)})." if members is None else f"enum({format_name(sort)}, {_names(members)})."
        for sort, members in signature.sorts.items()
    ]
    for symbol, group in groupby(signature.symbols, key=signature.symbols.__getitem__):
        names = list(group)
        tail = format_name(symbol.sort) + (f", {format_string(symbol.meaning)}" if symbol.meaning else "")
        if symbol.args:
            lines += [f"fun({format_name(name)}, {_names(symbol.args)}, {tail})." for name in names]
        else:
            lines.append(f"var({_names(names) if names[1:] else format_name(names[0])}, {tail}).")
    return lines


def format_statement(statement: Statement) -> str:
    parts = [] if statement.role in OF_THE_PROBLEM else [str(statement.step)]
    parts += [format_name(statement.id), format_term(statement.formula)]
    if statement.role in INFERRED:
        parts.append(_names(statement.uses))
    parts.append(format_string(statement.quote))
    if statement.discharges:
        parts.append(_names(statement.discharges))
    return f"{statement.role}({', '.join(parts)})."


def format_program(program: Program) -> str:
    by_step = [(statement.step, format_statement(statement)) for statement in program.statements]
    if program.asked:
        by_step.append((0, f"ask({format_term(program.asked.term)}, {format_string(program.asked.quote)})."))
    for label, option in program.options.items():
        by_step.append((0, f"option({format_name(label)}, {format_term(option.term)}, {format_string(option.quote)})."))
    for opaque in program.opaques:
        about = "" if opaque.about is None else f", {_names(opaque.about)}"
        by_step.append((opaque.step, f"opaque({opaque.step}, {format_string(opaque.why)}{about})."))
    for taken in program.withdrawals:
        by_step.append(
            (taken.step, f"withdraw({taken.step}, {format_name(taken.target)}, {format_string(taken.quote)}).")
        )
    clauses = [text for _, text in sorted(by_step, key=lambda pair: pair[0])]
    return "\n".join([f"version({LANGUAGE_VERSION}).", *format_signature(program.signature), *clauses]) + "\n"
