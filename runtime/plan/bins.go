package plan

// An Operator is how a histogram's terms are combined with its bins. They may come in any order.
type Operator uint8

// The operators.
const (
	NoOperator Operator = iota
	BinAdd
	BinMul
	BinAnd
	BinOr
	BinXor
	BinMin
	BinMax
	BinMinUnsigned
	BinMaxUnsigned
	BinFloatAdd
	BinFloatMul
	BinFloatMin // as the built-in min
	BinFloatMax
	BinMathMin // as math.Min, where an infinity beats NaN
	BinMathMax
	BinLess // the term takes the bin's place if it is less; no term is NaN or -0
	BinLessEqual
	BinGreater
	BinGreaterEqual
)

// LastOperator ends the list.
const LastOperator = BinGreaterEqual

// NegativeZero is the Message of the Unfit failure by which a kernel turns down such a term.
const NegativeZero = "a histogram of extremes has the term -0, and the order of the iterations decides between that and 0"

// A Table is the place in group memory where each group gathers its terms for
// some bins, before it adds them to the bins themselves. It has rows of cells,
// and the threads are shared out among the cells of a row.
//
// A direct table has a row for every bin. A hashed one is for bins that are too
// many for that, or that may be anywhere: each row goes to the first bin that asks
// for it, so that a bin with a large share of the terms is likely to have one.
type Table struct {
	Cell int64 // bytes

	// If there are Extents, the bins lie in Regions[Region], at offsets within
	// those Bounds that leave the remainder Phase by Stride.
	Region        int
	Extents       []int
	Stride, Phase int64
}

// TagBytes is what a hashed Table needs for each row to say whose it is. The tags follow the rows.
const TagBytes = 8
