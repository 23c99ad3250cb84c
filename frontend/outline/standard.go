package outline

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// standardUses says what well-known functions do to the elements of the slices that they
// are given. They touch nothing else that a kernel could, and keep no slice.
var standardUses = func() map[string]hostUse {
	uses := map[string]hostUse{}
	for use, names := range map[hostUse]string{
		reading: `bytes.Compare bytes.Equal errors.New runtime.GOMAXPROCS runtime.NumCPU
			slices.BinarySearch slices.Clone slices.Compare slices.Contains slices.Equal slices.Index slices.IsSorted slices.Max slices.Min
			sort.Float64sAreSorted sort.IntsAreSorted sort.SearchFloat64s sort.SearchInts
			strconv.FormatFloat strconv.FormatInt strconv.Itoa strings.Join strings.Repeat
			time.Now time.Since time.Sleep time.Until (time.Time).Add (time.Time).After (time.Time).Before (time.Time).Sub
			(time.Duration).Microseconds (time.Duration).Milliseconds (time.Duration).Nanoseconds (time.Duration).Seconds
			(time.Duration).Round (time.Duration).String (time.Duration).Truncate
			(context.Context).Deadline (context.Context).Done (context.Context).Err`,
		writing: `slices.Reverse slices.Sort sort.Float64s sort.Ints sort.Strings`,
	} {
		for name := range strings.FieldsSeq(names) {
			uses[name] = use
		}
	}
	return uses
}()

// purePackages have functions that touch nothing but the numbers that they are given.
var purePackages = []string{"cmp", "math", "math/bits", "math/cmplx", "math/rand", "math/rand/v2"}

// printers read their operands, unless those have methods to call. The ones
// that take a writer count only with the process's own output.
var printers = strings.Fields(`fmt.Errorf fmt.Print fmt.Printf fmt.Println fmt.Sprint fmt.Sprintf fmt.Sprintln
	fmt.Fprint fmt.Fprintf fmt.Fprintln log.Print log.Printf log.Println`)

func fullName(info *types.Info, call *ast.CallExpr) string {
	if fn, ok := typeutil.Callee(info, call).(*types.Func); ok {
		return fn.FullName()
	}
	return ""
}

// standardUse is what a call does to the elements of its arguments, or "" if it may do anything.
func (f *function) standardUse(call *ast.CallExpr) hostUse {
	name, args := fullName(f.info, call), call.Args
	all := func(holds func(types.Type) bool) bool {
		return !slices.ContainsFunc(args, func(arg ast.Expr) bool { return !holds(f.info.TypeOf(arg)) })
	}
	if strings.HasPrefix(name, "fmt.Fprint") {
		if !slices.Contains([]string{"os.Stdout", "os.Stderr"}, variableName(f.info, args[0])) {
			return ""
		}
		args = args[1:]
	}
	switch fn := typeutil.StaticCallee(f.info, call); {
	case !all(func(t types.Type) bool { return !is[*types.Tuple](t) }):
		return ""
	case slices.Contains(printers, name) && all(func(t types.Type) bool { return isPrintedPlainly(t, true) }):
		return reading
	case fn != nil && fn.Signature().Recv() == nil && slices.Contains(purePackages, fn.Pkg().Path()) && all(is[*types.Basic]):
		return reading
	}
	return standardUses[name]
}

func variableName(info *types.Info, x ast.Expr) string {
	if v := variable(info, x); v != nil && isGlobal(v) {
		return v.Pkg().Path() + "." + v.Name()
	}
	return ""
}

// isPrintedPlainly reports whether package fmt calls none of the user's code for
// a value of type t, and follows no pointer but, if it may, that of t as a slice.
func isPrintedPlainly(t types.Type, maySlice bool) bool {
	if t.String() == "time.Duration" {
		return true
	}
	for method := range types.NewMethodSet(t).Methods() {
		if slices.Contains([]string{"Error", "Format", "GoString", "String"}, method.Obj().Name()) {
			return false
		}
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return true
	case *types.Slice:
		return maySlice && isPrintedPlainly(t.Elem(), false)
	case *types.Array:
		return isPrintedPlainly(t.Elem(), false)
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !isPrintedPlainly(f.Type(), false) })
	}
	return false
}

// standard notes a call of code whose text is not at hand.
func (e *effects) standard(call *ast.CallExpr) {
	use := e.standardUse(call)
	if use == "" {
		e.opaque = true
		return
	}
	for _, arg := range call.Args {
		if t := e.info.TypeOf(arg); is[*types.Slice](t) || isMixed(t) {
			e.touchElements(arg, use)
		}
	}
}
