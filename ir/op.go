package ir

import "slices"

// An Op is what a value computes or does.
type Op uint8

// The operations. Their operands and results are in the table below.
const (
	Invalid Op = iota

	Const   // Int holds the bits; belongs to no block
	Param   // parameter number Int; belongs to no block
	Copy    // its operand; exists only within a pass, until Func.Sweep
	Phi     // an operand for each predecessor, in their order
	Extract // part Int of a tuple
	Select  // condition, if true, if false

	Add
	Sub
	Mul
	MulHiU // the upper half of the unsigned product
	DivS   // divisions are undefined for 0, and for the least integer over -1
	DivU
	RemS
	RemU
	And
	Or
	Xor
	Shl // shifts are undefined unless 0 <= count < width
	ShrS
	ShrU
	MinS
	MinU
	MaxS
	MaxU
	PopCount
	LeadingZeros // the width, for 0
	Not

	FAdd // IEEE 754, to nearest even, with subnormals, never fused
	FSub
	FMul
	FDiv
	FNeg
	FAbs
	FSqrt
	FInvSqrt // about 1 over the square root, which only fastmath allows
	FMA
	FFloor
	FCeil
	FTrunc
	FRoundEven

	Eq
	Ne
	LtS
	LeS
	LtU
	LeU
	FEq // false on NaN, as are FLt and FLe
	FNe // true on NaN
	FLt
	FLe

	Trunc
	SExt
	ZExt
	SToF
	UToF
	FToS // toward zero; any value if the result cannot hold it
	FToU
	FConvert
	Bitcast // between a float or pointer and the integer of its size

	Addr     // the address of the *Var in Aux, which lives on the host
	Local    // the address of a fresh, uninitialised *Var
	Input    // the launch parameter that the *Source in Aux describes
	Offset   // pointer plus bytes; stays inside the object, and nil only with 0 bytes
	Load     // naturally aligned, in Space; Aux is a *Ref or nil
	Store    // address, value; otherwise as Load
	LoadVec  // 16 aligned bytes of Global or Group memory, as a tuple of Int parts: 4 of I32 or 2 of I64
	StoreVec // address, then the parts
	Alloc    // that many fresh, uninitialised bytes of heap, aligned to 8; never nil. With a Ref, words that nothing has used before
	Distance // the first pointer minus the second, which says how they lie only if they are in one object

	AtomicMinU // yields the old value, as the next five do
	AtomicAdd  // from here on they are sequentially consistent, in Global or Dynamic memory; one without a Ref orders nothing else
	AtomicAnd
	AtomicOr
	AtomicSwap
	AtomicCAS // address, expected value, new value
	AtomicLoad

	// Accumulate takes an address and a term, which it combines with the number there by the plan.Operator
	// in Int, in one step that orders nothing else. A third operand is the index of its plan.Table.
	// Back ends take it only where IsNative says so.
	Accumulate

	Append // the address of that many uninitialised elements, which it adds to filter number Int

	// A marked loop inside an iteration is a loop over strands, around a loop over the iterations of one strand.
	Together // whether a team of threads runs the iteration
	Claim    // count: the next strand, from 0; once they are all taken, count, and then 0 again
	Turn     // the number of the inner iteration that starts here, the number of them, whether to check their dependences, and whether they may accumulate

	MakeFunc // the func value with this number, which is not 0, and environment
	FuncCode // its number; 0 for nil
	FuncEnv  // its environment

	Thread    // the address of the thread's state: a thread of package device/runtime
	StackRoom // whether the stack has room for this function, and all that it calls short of recursion

	LaneID     // the thread's number in its group, along axis Int
	LaneCount  // the group's size along axis Int
	GroupID    // the group's number along axis Int
	GroupCount // the number of groups along axis Int
	Barrier    // waits for the group, and orders its accesses to group memory

	Call    // calls the *Func in Aux; a tuple of its results
	Try     // calls the *Func in Aux, which has no results; a tuple of its plan.Status (0 if it returns), x and y
	Check   // condition, x, y: panics with the *Failure in Aux unless the condition holds
	Veil    // its operand, of which no compiler may draw conclusions
	Observe // keeps its operands alive until the loop's reads have been listed
	Unseen  // a result of code that only the CPU has, which may use the operands in any way; 0 on a device
	Refuse  // Go that cannot run on a device, for the Reason in Aux; has any type

	Jump
	Branch // to the first successor if true, else the second
	Return
	Panic // x, y: panics with the *Failure in Aux
	Raise // status, x, y: goes on with a panic that a Try has caught

	opCount
)

// A Class is a set of types that an operand or result may have.
type Class uint16

// The classes that the table uses.
const (
	NoValue  = Class(1) << Void
	Bools    = Class(1) << Bool
	Words    = Class(1)<<I32 | Class(1)<<I64
	Ints     = Class(1)<<I8 | Class(1)<<I16 | Words
	Longs    = Class(1) << I64
	Lanes    = Class(1) << I32
	Floats   = Class(1)<<F32 | Class(1)<<F64
	Pointers = Class(1) << Ptr
	Tuples   = Class(1) << Tuple
	Scalars  = Bools | Ints | Floats | Pointers
)

// Has reports whether t is in c.
func (c Class) Has(t Type) bool { return c>>t&1 != 0 }

// Traits are what passes need to know of an operation without naming it.
type Traits uint16

// The traits.
const (
	Pure        Traits = 1 << iota // depends on its operands alone, and has no effect
	Partial                        // undefined for some operands, so it cannot be moved above its guard
	Effect                         // stays even when its value is unused
	Commutative                    // its first two operands may trade places
	Uniform                        // the operands and the result have one type
	Comparison                     // the operands have one type
	Variadic                       // the last operand class repeats, zero or more times
	Terminator                     // ends a block
	HasInt                         // Value.Int is part of it
	Atomic                         // reads, and may write, the word at its first operand in one step
)

// OpInfo is one row of the table of operations.
type OpInfo struct {
	Name   string
	Result Class
	Args   []Class
	Traits Traits
}

func unary(name string, c Class) OpInfo { return OpInfo{name, c, []Class{c}, Pure | Uniform} }

func binary(name string, c Class, more Traits) OpInfo {
	return OpInfo{name, c, []Class{c, c}, Pure | Uniform | more}
}

func compare(name string, c Class, more Traits) OpInfo {
	return OpInfo{name, Bools, []Class{c, c}, Pure | Comparison | more}
}

func convert(name string, to, from Class) OpInfo { return OpInfo{name, to, []Class{from}, Pure} }

func atomic(name string, c Class, operands int) OpInfo {
	return OpInfo{name, c, append([]Class{Pointers}, slices.Repeat([]Class{c}, operands)...), Effect | Atomic}
}

var opTable = [opCount]OpInfo{
	Invalid: {"invalid", 0, nil, 0},

	Const:   {"const", Scalars, nil, Pure | HasInt},
	Param:   {"param", Scalars, nil, Pure | HasInt},
	Copy:    unary("copy", Scalars),
	Phi:     {"phi", Scalars, []Class{Scalars}, Uniform | Variadic},
	Extract: {"extract", Scalars, []Class{Tuples}, Pure | HasInt},
	Select:  {"select", Scalars, []Class{Bools, Scalars, Scalars}, Pure},

	Add:          binary("add", Ints, Commutative),
	Sub:          binary("sub", Ints, 0),
	Mul:          binary("mul", Ints, Commutative),
	MulHiU:       binary("mulhiu", Words, Commutative),
	DivS:         binary("divs", Ints, Partial),
	DivU:         binary("divu", Ints, Partial),
	RemS:         binary("rems", Ints, Partial),
	RemU:         binary("remu", Ints, Partial),
	And:          binary("and", Ints|Bools, Commutative),
	Or:           binary("or", Ints|Bools, Commutative),
	Xor:          binary("xor", Ints|Bools, Commutative),
	Shl:          binary("shl", Ints, 0),
	ShrS:         binary("shrs", Ints, 0),
	ShrU:         binary("shru", Ints, 0),
	MinS:         binary("mins", Ints, Commutative),
	MinU:         binary("minu", Ints, Commutative),
	MaxS:         binary("maxs", Ints, Commutative),
	MaxU:         binary("maxu", Ints, Commutative),
	PopCount:     unary("popcount", Words),
	LeadingZeros: unary("leadingzeros", Words),
	Not:          unary("not", Bools),

	FAdd:       binary("fadd", Floats, Commutative),
	FSub:       binary("fsub", Floats, 0),
	FMul:       binary("fmul", Floats, Commutative),
	FDiv:       binary("fdiv", Floats, 0),
	FNeg:       unary("fneg", Floats),
	FAbs:       unary("fabs", Floats),
	FSqrt:      unary("fsqrt", Floats),
	FInvSqrt:   unary("finvsqrt", Floats),
	FMA:        {"fma", Floats, []Class{Floats, Floats, Floats}, Pure | Uniform | Commutative},
	FFloor:     unary("ffloor", Floats),
	FCeil:      unary("fceil", Floats),
	FTrunc:     unary("ftrunc", Floats),
	FRoundEven: unary("froundeven", Floats),

	Eq:  compare("eq", Ints|Bools|Pointers, Commutative),
	Ne:  compare("ne", Ints|Bools|Pointers, Commutative),
	LtS: compare("lts", Ints, 0),
	LeS: compare("les", Ints, 0),
	LtU: compare("ltu", Ints, 0),
	LeU: compare("leu", Ints, 0),
	FEq: compare("feq", Floats, Commutative),
	FNe: compare("fne", Floats, Commutative),
	FLt: compare("flt", Floats, 0),
	FLe: compare("fle", Floats, 0),

	Trunc:    convert("trunc", Ints, Ints),
	SExt:     convert("sext", Ints, Ints),
	ZExt:     convert("zext", Ints, Ints),
	SToF:     convert("stof", Floats, Words),
	UToF:     convert("utof", Floats, Words),
	FToS:     convert("ftos", Words, Floats),
	FToU:     convert("ftou", Words, Floats),
	FConvert: convert("fconvert", Floats, Floats),
	Bitcast:  convert("bitcast", Words|Floats|Pointers, Words|Floats|Pointers),

	Addr:     {"addr", Pointers, nil, Pure},
	Local:    {"local", Pointers, nil, 0},
	Input:    {"input", Scalars, nil, Pure},
	Offset:   {"offset", Pointers, []Class{Pointers, Longs}, Pure},
	Load:     {"load", Scalars, []Class{Pointers}, 0},
	Store:    {"store", NoValue, []Class{Pointers, Scalars}, Effect},
	LoadVec:  {"loadvec", Tuples, []Class{Pointers}, HasInt},
	StoreVec: {"storevec", NoValue, []Class{Pointers, Words}, Effect | Variadic},
	Alloc:    {"alloc", Pointers, []Class{Longs}, 0},
	Distance: {"distance", Longs, []Class{Pointers, Pointers}, Pure},

	AtomicMinU: atomic("atomicminu", Longs, 1),
	AtomicAdd:  atomic("atomicadd", Words, 1),
	AtomicAnd:  atomic("atomicand", Words, 1),
	AtomicOr:   atomic("atomicor", Words, 1),
	AtomicSwap: atomic("atomicswap", Words|Pointers, 1),
	AtomicCAS:  atomic("atomiccas", Words|Pointers, 2),
	AtomicLoad: atomic("atomicload", Words|Pointers, 0),

	Accumulate: {"accumulate", NoValue, []Class{Pointers, Ints | Floats, Longs}, Effect | HasInt | Variadic},

	Append: {"append", Pointers, []Class{Longs}, Effect | HasInt},

	Together: {"together", Bools, nil, 0},
	Claim:    {"claim", Longs, []Class{Longs}, Effect},
	Turn:     {"turn", NoValue, []Class{Longs, Longs, Bools, Bools}, Effect},

	MakeFunc: {"makefunc", Pointers, []Class{Longs, Pointers}, Pure},
	FuncCode: convert("funccode", Longs, Pointers),
	FuncEnv:  convert("funcenv", Pointers, Pointers),

	Thread:    {"thread", Pointers, nil, Pure},
	StackRoom: {"stackroom", Bools, nil, 0},

	LaneID:     {"laneid", Lanes, nil, Pure | HasInt},
	LaneCount:  {"lanecount", Lanes, nil, Pure | HasInt},
	GroupID:    {"groupid", Lanes, nil, Pure | HasInt},
	GroupCount: {"groupcount", Lanes, nil, Pure | HasInt},
	Barrier:    {"barrier", NoValue, nil, Effect},

	Call:    {"call", Tuples, []Class{Scalars}, Effect | Variadic},
	Try:     {"try", Tuples, []Class{Scalars}, Effect | Variadic},
	Check:   {"check", NoValue, []Class{Bools, Longs, Longs}, Effect},
	Observe: {"observe", NoValue, []Class{Scalars}, Effect | Variadic},
	Veil:    {"veil", Lanes, []Class{Lanes}, 0},
	Unseen:  {"unseen", Scalars, []Class{Scalars}, Effect | Variadic},
	Refuse:  {"refuse", Scalars | NoValue, nil, Effect},

	Jump:   {"jump", NoValue, nil, Terminator | Effect},
	Branch: {"branch", NoValue, []Class{Bools}, Terminator | Effect},
	Return: {"return", NoValue, []Class{Scalars}, Terminator | Effect | Variadic},
	Panic:  {"panic", NoValue, []Class{Longs, Longs}, Terminator | Effect},
	Raise:  {"raise", NoValue, []Class{Longs, Longs, Longs}, Terminator | Effect},
}

// Info is the table's row for op.
func (op Op) Info() *OpInfo { return &opTable[op] }

// Is reports whether op has all of the traits.
func (op Op) Is(traits Traits) bool { return opTable[op].Traits&traits == traits }

func (op Op) String() string { return opTable[op].Name }
