// Package directive reads gokernel's comments, and finds the functions and loops that they stand on.
//
// This package is part of the compiler and is not offered for import.
package directive

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"
)

const prefix = "//gokernel:"

// A Directive is one comment, with its options.
type Directive struct {
	Pos    token.Pos
	Reduce bool // it is reduce, not parallel

	Name  string     // the stub's name; "" for the default
	Dims  int        // the loops of a nest that are parallel; at least 1
	Types [][]string // the type arguments of each instantiation, as written

	FastMath, Unchecked, Each bool
}

// Is reports whether c is meant as a directive, well formed or not.
func Is(c *ast.Comment) bool { return strings.HasPrefix(c.Text, prefix) }

// parse reads a directive, and says what is wrong with it. It reads on after
// a fault, so that a stub keeps its name and the package still type-checks.
func parse(c *ast.Comment) (d Directive, faults []string) {
	line, _, _ := strings.Cut(strings.ReplaceAll(c.Text[len(prefix):], "\t", " "), " //")
	verb, options, _ := strings.Cut(line, " ")
	d = Directive{Pos: c.Pos(), Reduce: verb == "reduce", Dims: 1}
	if verb != "parallel" && verb != "reduce" {
		faults = append(faults, fmt.Sprintf("unknown directive %q; write //gokernel:parallel or //gokernel:reduce", prefix+verb))
	}
	seen := map[string]bool{}
	for option := range strings.FieldsSeq(options) {
		key, _, _ := strings.Cut(option, "=")
		if seen[key] {
			faults = append(faults, fmt.Sprintf("option %s is given twice; keep one", key))
		} else if fault := d.set(option); fault != "" {
			faults = append(faults, fault)
		}
		seen[key] = true
	}
	if d.Each && d.Dims > 1 {
		faults = append(faults, "a function with each has no nest of loops; remove dims=")
	}
	return d, faults
}

func (d *Directive) set(option string) (fault string) {
	key, value, hasValue := strings.Cut(option, "=")
	flags := map[string]*bool{"fastmath": &d.FastMath, "unchecked": &d.Unchecked, "each": &d.Each}
	switch {
	case flags[key] != nil:
		*flags[key] = true
		if hasValue {
			return fmt.Sprintf("option %s takes no value; write it alone", key)
		}
	case key == "name":
		if !token.IsIdentifier(value) || value == "_" || value == "init" {
			return fmt.Sprintf("%q cannot be a stub's name; write an identifier, as in name=Fast", value)
		}
		d.Name = value
	case key == "dims":
		if value != "1" && value != "2" && value != "3" {
			return fmt.Sprintf("%q is not a depth that a nest may have; write dims=2 or dims=3", value)
		}
		d.Dims = int(value[0] - '0')
	case key == "types":
		for _, instance := range split(value, ',') {
			args := split(instance, ':')
			for _, arg := range args {
				if arg == "" {
					return "types= lacks a type; write them without spaces, as in types=float32,float64"
				}
			}
			d.Types = append(d.Types, args)
		}
	default:
		return fmt.Sprintf("unknown option %q; the options are name=, dims=, types=, fastmath, unchecked and each", option)
	}
	return ""
}

// split cuts s at each separator that is outside brackets.
func split(s string, separator rune) []string {
	var parts []string
	depth, start := 0, 0
	for i, r := range s {
		switch {
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth--
		case r == separator && depth == 0:
			parts, start = append(parts, s[start:i]), i+1
		}
	}
	return append(parts, s[start:])
}
