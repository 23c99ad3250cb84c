package opencl

import (
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/backend/internal/emit"
	"github.com/gokernel/gokernel/ir"
)

// nested prints a list one level deeper.
func (p *printer) nested(list []stmt) {
	p.depth++
	for _, s := range list {
		p.statement(s)
	}
	p.depth--
}

func (p *printer) statement(s stmt) {
	switch s := s.(type) {
	case *action:
		p.action(s)
	case *move:
		p.move(s)
	case *choice:
		p.choice(s)
	case *loop:
		p.loop(s)
	case *jump:
		switch {
		case s.to != nil:
			p.line("goto %s;", p.labelName(s.to))
		case s.results != nil:
			p.comment(s.results)
			p.line("return %s;", p.results(s.results).text)
		default:
			p.line("%s;", s.keyword)
		}
	case *label:
		if s.used {
			p.depth--
			p.line("%s:;", p.labelName(s))
			p.depth++
		}
	}
}

func (p *printer) labelName(l *label) string {
	if l.name == "" {
		p.labels++
		l.name = fmt.Sprintf("label%d", p.labels)
	}
	return l.name
}

func (p *printer) comment(v *ir.Value) {
	if text := p.comments.Next(position(v)); text != "" {
		p.line("%s", text)
	}
}

func (p *printer) action(s *action) {
	v := s.value
	p.comment(v)
	if p.program.Fenced(v) {
		p.line("FENCE();")
		defer p.line("FENCE();")
	}
	if v.Type == ir.Void || v.Op == ir.Call && len(v.Callee().Results) == 0 {
		p.line("%s;", p.compute(v).text)
		return
	}
	p.assign(s, p.vars.Of(v), p.compute(v))
}

func (p *printer) move(s *move) {
	if s.Const != nil {
		p.assign(s, s.To, literal(s.Const))
	} else {
		p.assign(s, s.To, atom(p.name(s.From)))
	}
}

// assign also declares the variable, if s is the first statement to mention it.
func (p *printer) assign(s stmt, to *emit.Variable, from expr) {
	if slices.Contains(p.declared[s], to) {
		p.line("%s %s = %s;", p.variableType(to), p.name(to), from.text)
	} else {
		p.line("%s = %s;", p.name(to), from.text)
	}
}

// declare prints the variables that are set inside s, but outlive the list that sets them.
func (p *printer) declare(s stmt) {
	for _, v := range p.declared[s] {
		p.line("%s %s;", p.variableType(v), p.name(v))
	}
}

func (p *printer) choice(c *choice) {
	p.declare(c)
	p.comment(c.branch)
	p.line("if (%s) {", p.condition(c.test))
	p.nested(c.then)
	for next := only[*choice](c.otherwise); next != nil && p.declared[next] == nil; next = only[*choice](c.otherwise) {
		c = next
		p.line("} else if (%s) {", p.condition(c.test))
		p.depth++
		p.comment(c.branch)
		p.depth--
		p.nested(c.then)
	}
	if len(c.otherwise) > 0 {
		p.line("} else {")
		p.nested(c.otherwise)
	}
	p.line("}")
}

func (p *printer) loop(l *loop) {
	p.declare(l)
	if l.while == nil {
		p.line("for (;;) {")
	} else {
		p.comment(l.while.branch)
		p.line("while (%s) {", p.condition(*l.while))
	}
	p.nested(l.body)
	p.line("}")
}
