package ir

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/runtime/plan"
)

var (
	spaceWords   = enum[Space]{"global", "private", "group", "dynamic"}
	varKindWords = enum[VarKind]{"captured", "package", "constant", "automatic", "copied"}
	roleWords    = enum[Role]{"plain", "pointer", "slicedata", "stringdata", "length", "capacity", "opaque", "dynamictype", "dynamicvalue", "func", "map"}
	paramWords   = enum[plan.ParamKind]{
		"inputvalue", "regionaddr", "axisstart", "axisstep", "axiscount", "rangelo", "rangehi", "rangewalk",
		"statusaddr", "frameaddr", "partialsin", "partialsout", "spilladdr", "heapaddr", "stackbytes",
		"tableat", "tablerows", "tablecopies", "tablefirst", "totalsaddr", "spooladdr",
	}
	operatorWords = enum[plan.Operator]{
		"none", "add", "mul", "and", "or", "xor", "mins", "maxs", "minu", "maxu", "fadd", "fmul", "fmin", "fmax", "mathmin", "mathmax",
	}
	failureWords = enum[plan.Failure]{
		"explicit", "nilpointer", "divide", "overflow", "negativeshift", "index", "slicelength", "slicecapacity",
		"sliceorder", "slice3length", "slice3capacity", "slice3high", "slice3low", "slicetoarray", "value", "leave", "outofheap", "outofstack", "unfit",
	}
)

// An enum spells the constants of one type, for the printer and the parser alike.
type enum[T ~uint8] []string

func (e enum[T]) spell(x T) string {
	if int(x) < len(e) {
		return e[x]
	}
	return strconv.Itoa(int(x))
}

func (e enum[T]) read(word string) (T, bool) {
	if i := slices.Index(e, word); i >= 0 {
		return T(i), true
	}
	n, err := strconv.ParseUint(word, 10, 8)
	return T(n), err == nil && int(n) >= len(e)
}

func typeNamed(word string) (Type, bool) {
	for t, row := range typeTable {
		if row.name == word {
			return Type(t), true
		}
	}
	return Void, false
}

func opNamed(word string) (Op, bool) {
	i := slices.IndexFunc(opTable[:], func(row OpInfo) bool { return row.Name == word })
	return Op(i), i >= 0
}

var (
	bareName = regexp.MustCompile(`^[\pL_][\pL\d_$]*(\.[\pL_][\pL\d_$]*)*$`)
	serial   = regexp.MustCompile(`(^|\.)\d+$`)
)

// quoteName quotes a name unless it is made of identifiers.
func quoteName(name string) string {
	if bareName.MatchString(name) {
		return name
	}
	return strconv.Quote(name)
}

// nameOf undoes quoteName and drops the number that told word from its namesakes.
func nameOf(word string) string {
	word = serial.ReplaceAllString(word, "")
	if name, err := strconv.Unquote(word); err == nil {
		return name
	}
	return word
}

// A namer gives different things different words, in the order of asking.
type namer[T comparable] struct {
	words map[T]string
	taken map[string]int
}

// word spells x, adding a number to stem if something else has it. An empty stem gives the number alone.
func (n *namer[T]) word(x T, stem string) (word string, isNew bool) {
	if word, ok := n.words[x]; ok {
		return word, false
	}
	if n.words == nil {
		n.words, n.taken = map[T]string{}, map[string]int{}
	}
	switch k := n.taken[stem]; {
	case stem == "":
		word = strconv.Itoa(k + 1)
	case k == 0:
		word = stem
	default:
		word = stem + "." + strconv.Itoa(k)
	}
	n.taken[stem]++
	n.words[x] = word
	return word, true
}

func spellConst(c *Value) string {
	text, implied := strconv.FormatInt(c.Int, 10), I64
	switch t := c.Type; {
	case t == Bool:
		return strconv.FormatBool(c.Int != 0)
	case t == Ptr && c.Int == 0:
		return "nil"
	case t.IsFloat() && math.IsNaN(c.Float()):
		text = fmt.Sprintf("%#x", t.Unsigned(c.Int))
	case t.IsFloat():
		text, implied = strconv.FormatFloat(c.Float(), 'g', -1, int(t.Bits())), F64
		if !strings.ContainsAny(text, ".eI") {
			text += ".0"
		}
	}
	if c.Type == implied {
		return text
	}
	return text + ":" + c.Type.String()
}

// readConst reads the text of a constant whose type is t, or is implied if t is Void.
func readConst(text string, t Type) (Type, int64, error) {
	switch text {
	case "true", "false":
		return Bool, truth(text == "true"), nil
	case "nil":
		return Ptr, 0, nil
	}
	hex := strings.HasPrefix(text, "0x")
	if t == Void {
		if t = I64; !hex && strings.ContainsAny(text, ".eI") {
			t = F64
		}
	}
	switch {
	case hex:
		bits, err := strconv.ParseUint(text, 0, 64)
		return t, int64(bits), err
	case t.IsFloat():
		x, err := strconv.ParseFloat(text, int(t.Bits()))
		return t, t.floatBits(x), err
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return t, n, err
}
