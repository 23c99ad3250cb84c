package directive

import (
	"cmp"
	"go/ast"
	"go/token"

	"github.com/gokernel/gokernel/diag"
)

// A Func is a function or method with a directive.
type Func struct {
	Directive
	Decl   *ast.FuncDecl
	Marked map[ast.Stmt]Directive // the for and range statements that have their own
	Faulty bool                   // one of these directives is refused
}

// StubName is the name of the function's stub.
func (f *Func) StubName() string { return cmp.Or(f.Name, f.Decl.Name.Name+"Kernel") }

// Scan finds the annotated functions of a file that was parsed with its
// comments. It refuses directives that are ill formed or stand on nothing.
func Scan(fset *token.FileSet, file *ast.File) ([]*Func, diag.List) {
	s := scanner{fset: fset, above: map[int]*ast.CommentGroup{}, placed: map[*ast.Comment]bool{}}
	for _, group := range file.Comments {
		s.above[s.line(group.End())+1] = group
	}
	var funcs []*Func
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok {
			if f := s.function(decl); f != nil {
				funcs = append(funcs, f)
			}
		}
	}
	for _, group := range file.Comments {
		for _, c := range group.List {
			if Is(c) && !s.placed[c] {
				s.refuse(c.Pos(), "this directive stands on nothing; put it in a function's doc comment, or on the line above one of that function's loops")
			}
		}
	}
	return funcs, s.problems
}

type scanner struct {
	fset     *token.FileSet
	above    map[int]*ast.CommentGroup // by the line after the group
	placed   map[*ast.Comment]bool
	problems diag.List
}

func (s *scanner) line(pos token.Pos) int { return s.fset.PositionFor(pos, false).Line }

func (s *scanner) refuse(pos token.Pos, format string, args ...any) {
	s.problems.Add(s.fset.Position(pos), format, args...)
}

func (s *scanner) function(decl *ast.FuncDecl) *Func {
	before := len(s.problems)
	d, annotated := s.take(decl.Doc)
	f := &Func{Directive: d, Decl: decl, Marked: map[ast.Stmt]Directive{}}
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			groups := []*ast.CommentGroup{s.above[s.line(n.Pos())]}
			if label, ok := stack[len(stack)-1].(*ast.LabeledStmt); ok {
				groups = append(groups, s.above[s.line(label.Pos())])
			}
			mark, marked := s.take(groups...)
			switch {
			case !marked:
			case !annotated:
				s.refuse(mark.Pos, "%s has a marked loop but no directive of its own; add one to its doc comment", decl.Name.Name)
			case mark.Name != "" || mark.Types != nil || mark.Each:
				s.refuse(mark.Pos, "name=, types= and each describe a function, not a loop; move them to its doc comment")
			default:
				f.Marked[n.(ast.Stmt)] = mark
			}
		}
		return true
	})
	if !annotated {
		return nil
	}
	if decl.Body == nil {
		s.refuse(d.Pos, "%s has no body to compile; write it in Go, or remove the directive", decl.Name.Name)
	}
	f.Faulty = len(s.problems) > before
	return f
}

// take parses the one directive that the groups may hold between them.
func (s *scanner) take(groups ...*ast.CommentGroup) (d Directive, found bool) {
	for _, group := range groups {
		if group == nil {
			continue
		}
		for _, c := range group.List {
			if !Is(c) || s.placed[c] {
				continue
			}
			s.placed[c] = true
			if found {
				s.refuse(c.Pos(), "a second directive; keep one, with all the options")
				continue
			}
			var faults []string
			d, faults = parse(c)
			found = true
			for _, fault := range faults {
				s.refuse(c.Pos(), "%s", fault)
			}
		}
	}
	return d, found
}
