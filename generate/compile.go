package generate

import (
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"github.com/gokernel/gokernel/backend/host"
	"github.com/gokernel/gokernel/backend/opencl"
	"github.com/gokernel/gokernel/backend/ptx"
	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/frontend"
	"github.com/gokernel/gokernel/frontend/conduct"
	"github.com/gokernel/gokernel/frontend/load"
	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes"
)

var backends = []struct {
	extension string
	print     func(kernels []*ir.Func) (string, error)
}{
	{".cl", opencl.Print},
	{".ptx", ptx.Print},
}

const kernelHeader = load.GeneratedHeader + ". DO NOT EDIT.\n\n"

// A compiler goes on after a refusal, so that one run reports them all.
// The errors that its methods return are bugs.
type compiler struct {
	frontend *frontend.Frontend
	problems diag.List
}

// unit adds the files for a unit's annotated functions. Whole says that its directory has no other unit.
func (c *compiler) unit(u *load.Unit, files fileSet, whole bool) (err error) {
	defer blame(&err, "package "+u.Types.Path())
	pkg, funcs, err := frontend.Outline(u)
	if err := c.absorb(err); err != nil || len(funcs) == 0 {
		return err
	}
	probed, err := c.frontend.Probe(u, funcs)
	if err != nil {
		return err
	}
	compiled := make([]host.Func, len(funcs))
	for i, f := range funcs {
		f.Conduct = conduct.Survey(u, f)
		if compiled[i], err = c.function(probed, f, files); err != nil {
			return err
		}
	}
	if len(c.problems) > 0 {
		return nil
	}
	goFiles, err := host.Files(pkg, compiled, whole)
	for _, name := range slices.Sorted(maps.Keys(goFiles)) {
		c.problems = append(c.problems, files.add(name, goFiles[name], funcs[0].Pos)...)
	}
	return c.absorb(err)
}

// function adds the kernels of f, for each back end, and returns what its stub needs to know.
func (c *compiler) function(probed *frontend.Probed, f *outline.Func, files fileSet) (_ host.Func, err error) {
	defer blame(&err, fmt.Sprintf("%s (%s)", f.Name, f.Pos))
	compiled, known := host.Func{Outline: f}, len(c.problems)
	var kernels []*ir.Func
	for _, instance := range f.Instances {
		var loops []host.Loop
		for i, loop := range probed.Loops(f, instance) {
			compile := passes.Compile
			if instance.Loops[i].Fused {
				compile = passes.CompileFused
			}
			if result, err := compile(loop); err == nil {
				kernels = append(kernels, result.Kernels...)
				loops = append(loops, host.Loop{Plan: result.Plan, Captured: result.Captured, Globals: result.Globals, Funcs: result.Funcs})
			} else if err := c.absorb(err); err != nil {
				return compiled, err
			}
		}
		compiled.Loops = append(compiled.Loops, loops)
	}
	for _, backend := range backends {
		if len(c.problems) > known {
			break
		}
		text, err := backend.print(kernels)
		if err != nil {
			return compiled, err
		}
		name := load.GeneratedName + "/" + f.Name + backend.extension
		c.problems = append(c.problems, files.add(name, []byte(kernelHeader+text), f.Pos)...)
	}
	return compiled, nil
}

// absorb keeps a refusal, and returns any other error.
func (c *compiler) absorb(err error) error {
	if refusals, ok := errors.AsType[diag.List](err); ok {
		c.problems = append(c.problems, refusals...)
		return nil
	}
	return err
}

// A bug is a failure of the compiler on a program that it should have compiled or refused.
type bug struct {
	subject string
	cause   error
}

func (b *bug) Error() string {
	return fmt.Sprintf("internal error while compiling %s: this is a bug in gokernel; please report it, with the source\n%v", b.subject, b.cause)
}

// blame, when deferred, turns a panic or an error into a bug, unless a callee has done so with a narrower subject.
func blame(err *error, subject string) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
	}
	if _, blamed := errors.AsType[*bug](*err); *err != nil && !blamed {
		*err = &bug{subject, *err}
	}
}
