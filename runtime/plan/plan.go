// Package plan is the data by which a generated file describes its kernels to
// the runtime. Users commit such files, so a field or constant here never
// changes its meaning or goes away.
//
// This package serves generated code and is not offered for import.
package plan

import "github.com/gokernel/gokernel/marshal"

// A Func describes an annotated function.
type Func struct {
	Version     int
	Name        string // package.Func or package.Type.Method
	PTX, OpenCL string
	Loops       []Loop

	// Unfit says why the plan and the kernels do not hold for this build, if so.
	Unfit string

	// Linker, if set, is called once. It fills in the Globals and Funcs whose mention would be an initialisation cycle.
	Linker interface{ Link() }

	Once bool // a call runs one kernel loop at most

	// In Version1, what the code outside kernel loops may read and write through pointers,
	// slices and package variables. Kept values of these kinds are brought up to date for it.
	HostReads, HostWrites Kinds
}

// Kinds is a set of scalar kinds: bit k stands for reflect.Kind(k).
type Kinds uint32

// AllKinds is what unknown code may touch.
const AllKinds = ^Kinds(0)

// A Loop describes a kernel loop.
type Loop struct {
	Globals   []any    // pointers to the package variables that Inputs name
	Constants []string // the constant data that Inputs name
	Inputs    []Input
	Bounds    []Bound
	Regions   []Region
	Shapes    []marshal.Shape
	Types     []marshal.Type // that interface values may have
	Funcs     []marshal.Func // that func values may be
	Sites     []Site
	Cost      Cost
	Replaces  int  // how many of the loops that run next it stands for, if it is offered by Call.Fused
	Plain     bool // the loop as it is written gives the same bits as all other paths

	// InOrder, if it is set, is why the kernels and the CPU path might give wrong results, and must not be used.
	InOrder string

	Heap      bool // its kernels allocate, and take a HeapAddr
	Recursive bool // they take StackBytes
	Prints    bool
	Atomics   bool // they use sync/atomic; before Version3 only an Access can say so
	Unfit     bool // they may report a failure of that kind
	Panic     int  // the Shape of the any behind a failure of kind Value
	Exit      int  // the Shape of the record behind a failure of kind Leave

	General Kernel  // runs any iterations, with every check
	Fast    Kernel  // may be used if all Guards hold; has no Name if there is none
	Guards  []Guard // stand for the checks that Fast lacks
	Fold    Kernel  // combines a group's worth of partial results into one

	// Team and FastTeam may take the places of General and Fast, if they have Names.
	Team, FastTeam Kernel
	InnerCounts    []int // Bounds on the iterations of the inner loops that they share

	Rivals     []Rivals    // none before Version4
	Selections []Selection // likewise

	Blocks []Blocks // by falling size of tile

	Partial int  // the Shape of a partial result, if Fold has a Name
	Exact   bool // partial results may be grouped in any way

	Combiners Combiners // not described before Version4

	Scan    Scan
	Filters []Filter
	OnePass OnePass

	Tables     []Table // for its histograms; Fast needs all with Extents to be direct
	GroupBytes int64   // the group memory of all its kernels besides the Tables, if there are any

	// Trace is the text of a program of package check/trace, unless the host's survey rules out all races.
	Trace string

	TermsWrite   bool // the CPU's code for the terms of a scan has effects or may miss a store, and may not be run
	Unchecked    bool // the author waives the checks for dependences between iterations
	ScalarStores bool // as in marshal.Schema; it matters only if some Shape has Slots
}

// A Kernel is an entry point of the function's program.
type Kernel struct {
	Name    string
	Params  []Param
	Spilled []Param // further parameters, in memory at the parameter SpillAddr
	Lanes   int     // threads in a group: exactly for a reduction, otherwise at most
	Run     int     // consecutive iterations that a thread takes at once; a launch has whole runs only
	Frame   int64   // bytes of global memory that each thread needs
	Heavy   bool    // an iteration holds a loop, or is long
	Team    bool    // a group of any size up to Lanes takes one iteration of the whole nest at a time, which is also a tile
	Binned  bool    // each group has the loop's Tables

	Crosswise bool // its threads take the axes of a nest in reverse order, and walk along the innermost

	Fails      bool // it may report a Site
	Speculates bool // and that Site may be one that the plain loop does not reach
}

// A Param is one 64-bit parameter of a kernel.
type Param struct {
	Kind  ParamKind
	Index int
}

// A ParamKind says where the runtime finds a Param.
type ParamKind uint8

// The kinds of Param.
const (
	InputValue  ParamKind = iota // Inputs[Index]
	RegionAddr                   // the device's pointer for Regions[Index]
	AxisStart                    // the first counter of axis Index
	AxisStep                     // what each iteration adds to it, in two's complement
	AxisCount                    // its number of iterations
	RangeLo                      // the launch's first iteration: of the outermost axis, or for a reduction of the whole nest
	RangeHi                      // the iteration after its last
	RangeWalk                    // consecutive iterations of a nest's outermost axis that each thread takes
	StatusAddr                   // StatusWords words, all ones until an iteration fails
	FrameAddr                    // Kernel.Frame bytes, and StackBytes more, for each thread
	PartialsIn                   // the partial results that Fold combines
	PartialsOut                  // a partial result for each tile of Lanes × Run iterations
	SpillAddr                    // Kernel.Spilled
	HeapAddr                     // a HeapHeader, and the heap after it
	StackBytes                   // a multiple of 16, for each thread's recursive calls
	TableAt                      // where Tables[Index] starts in the group memory that the launch gives
	TableRows                    // its number of rows
	TableCopies                  // the cells in a row, a power of two
	TableFirst                   // the offset in its Region of the first row's bin, or -1 if it is hashed
	TotalsAddr                   // a running state for each tile of a Scan
	SpoolAddr                    // the part of the spool of Filters[Index] for the launch's first tile
	LedgerAddr                   // that of a OnePass
	OutputAddr                   // where a OnePass puts the first element of Filters[Index]
)

// An Input is a value that is the same for all iterations, and that the host reads for them.
type Input struct {
	Kind   InputKind
	Index  int
	Offset int64
	Size   int64
}

// An InputKind says how to get an Input.
type InputKind uint8

// The kinds of Input. A load through nil gives 0, which the kernel's own check keeps from being used.
const (
	CapturedAddr InputKind = iota // the address of the stub's bound variable Index
	GlobalAddr                    // Globals[Index]
	ConstantAddr                  // the first byte of Constants[Index]
	LoadBits                      // Size bytes at Offset from the pointer Inputs[Index], zero-extended
	LoadPointer                   // the pointer there
	NonNil                        // 1 if the pointer Inputs[Index] is not nil, else 0
)
