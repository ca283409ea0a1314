"""Parses the conditions and templates of playbooks. Jinja2 gives the grammar; meshbot gives it meaning."""

from functools import cache

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.parser import Parser

_GRAMMAR = Environment(trim_blocks=True, lstrip_blocks=True)


class ExpressionError(Exception):
    """A playbook's condition or template is wrong, as opposed to a fact being unknown."""


@cache
def parse_expression(source: str) -> nodes.Expr:
    try:
        parser = Parser(_GRAMMAR, source, state="variable")
        expression = parser.parse_expression()
        if not parser.stream.eos:
            raise ExpressionError(f'unexpected "{parser.stream.current.value}"')
    except (TemplateSyntaxError, RecursionError, ValueError) as error:
        hint = ": write a condition without {{ }}" if "{{" in source else ""
        raise ExpressionError(f"{getattr(error, 'message', 'too long or nested too deeply')}{hint}") from error
    return expression


@cache
def parse_template(source: str) -> list[nodes.Node]:
    if not is_template(source):
        return [nodes.Output([nodes.TemplateData(source)])]
    try:
        return _GRAMMAR.parse(source).body
    except (TemplateSyntaxError, RecursionError, ValueError) as error:
        raise ExpressionError(getattr(error, "message", "too long or nested too deeply")) from error


def is_template(source: str) -> bool:
    return "{{" in source or "{%" in source


def sole_expression(source: str) -> nodes.Expr | None:
    """The expression of a template that holds nothing else, and so stands for a value of any type."""
    match parse_template(source.strip()):
        case [nodes.Output(nodes=[expression])] if not isinstance(expression, nodes.TemplateData):
            return expression
    return None
