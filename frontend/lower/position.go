package lower

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

type sourceFile struct {
	name  string
	lines []string
}

func (l *Lowerer) file(path string) *sourceFile {
	if l.files[path] == nil {
		name, text := l.cfg.Source(path)
		l.files[path] = &sourceFile{name, strings.Split(string(text), "\n")}
	}
	return l.files[path]
}

// moveTo makes pos the position of the values that follow. Code that go/ssa
// made up has none, and keeps the position of the code before it.
func (f *function) moveTo(pos token.Pos) {
	if !pos.IsValid() && f.Pos != nil {
		return
	}
	f.Pos = &ir.Pos{Position: f.prog.Fset.Position(pos), Func: f.name, Hidden: f.hidden}
	if !pos.IsValid() {
		return
	}
	file := f.file(f.Pos.Filename)
	f.Pos.File = file.name
	if line := f.Pos.Line; 0 < line && line <= len(file.lines) {
		f.Pos.Text = strings.TrimSpace(file.lines[line-1])
	}
}

// posOf gives the call of a range-over-func, which has no position, that of the loop.
func posOf(instr ssa.Instruction) token.Pos {
	if call, ok := instr.(*ssa.Call); ok && !call.Pos().IsValid() && len(call.Call.Args) == 1 {
		if body, ok := call.Call.Args[0].(*ssa.MakeClosure); ok {
			return body.Fn.Pos()
		}
	}
	return instr.Pos()
}

// firstPos is the first position in b, if it has any.
func firstPos(b *ssa.BasicBlock) token.Pos {
	for _, instr := range b.Instrs {
		if instr.Pos().IsValid() {
			return instr.Pos()
		}
	}
	return token.NoPos
}

// isHidden reports whether Go's tracebacks leave fn out: it is a wrapper, a
// part of the runtime, or one of the divisions that gc expands where they are called.
func isHidden(fn *ssa.Function) bool {
	return isWrapper(fn) || isRuntime(fn) || standsForReflection(fn) || packagePath(fn) == "math/bits" && (fn.Name() == "Div" || fn.Name() == "Div64")
}

func isRuntime(fn *ssa.Function) bool { return packagePath(fn) == runtimePath }

// displayName is what a Go programmer calls fn: shade, (*Cache).Get or math.Sin.
// Only the standard library's names carry their package.
func (l *Lowerer) displayName(fn *ssa.Function) string {
	obj, ok := outermost(fn).Object().(*types.Func)
	if !ok {
		return outermost(fn).Name()
	}
	qualifier := func(pkg *types.Package) string {
		if pkg != nil && l.cfg.Standard(pkg.Path()) {
			return pkg.Name()
		}
		return ""
	}
	recv := obj.Signature().Recv()
	if recv == nil {
		name := strings.TrimPrefix(obj.Name(), "gokernelProbe_") // a probe is named after its function
		return strings.TrimPrefix(qualifier(obj.Pkg())+"."+name, ".")
	}
	owner := types.TypeString(recv.Type(), qualifier)
	if strings.HasPrefix(owner, "*") {
		owner = "(" + owner + ")"
	}
	return owner + "." + obj.Name()
}
