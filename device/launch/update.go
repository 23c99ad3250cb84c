package launch

// The compiler binds this file to one operator, one type of number and one kind
// of memory at a time. A number travels as its bits, extended with zeros.

func numberBytes() uint64
func inGroupMemory() bool
func sumsIntegers() bool
func sumsFloats() bool
func identity() uint64
func apply(x, y uint64) uint64

// An instruction does all of an update, where there is one.

func hasInstruction() bool
func instruction(at, term uint64)

// Atomic operations on the aligned word that holds a number, and on half of a long one. They yield what was there.

func loadWord(at uint64) uint64
func swapWordIf(at, old, next uint64) uint64
func addHalf(at uint64, n uint32) uint32

// Update combines a term with the number at an address, while other threads do the same.
func Update(at, term uint64) {
	switch {
	case !hasInstruction() || mayFlush(term):
		swapUntilDone(at, term)
	case sumsIntegers() && numberBytes() == 8 && inGroupMemory():
		addByHalves(at, term)
	default:
		instruction(at, term)
	}
}

// mayFlush reports whether it could matter that the instruction takes subnormal numbers for zeros.
// From 2^-100 up, a term absorbs any such number, and leaves either zero or a normal one.
func mayFlush(term uint64) bool {
	const magnitude, leastSafe = 1<<31 - 1, (127 - 100) << 23
	return sumsFloats() && numberBytes() == 4 && !inGroupMemory() && uint32(term)&magnitude < leastSafe
}

// addByHalves avoids the loop that a GPU runs for a long sum in group memory. Nobody reads the number meanwhile.
func addByHalves(at, term uint64) {
	low, high := uint32(term), uint32(term>>32)
	if addHalf(at, low)+low < low {
		high++
	}
	if high != 0 {
		addHalf(at+4, high)
	}
}

// swapUntilDone serves any operator and type. It writes nothing if nothing changes, as is usual with extremes.
func swapUntilDone(at, term uint64) {
	shift, mask := uint64(0), ^uint64(0)>>(64-8*numberBytes())
	if numberBytes() < 4 {
		at, shift = at&^3, 8*(at&3)
	}
	for seen := loadWord(at); ; {
		old := seen
		number := old >> shift & mask
		change := number ^ apply(number, term)
		if change == 0 {
			return
		}
		if seen = swapWordIf(at, old, old^change<<shift); seen == old {
			return
		}
	}
}

// The operators that take several instructions follow. They serve float32 too, whose values are all float64s.

// FloatMin is plan.BinFloatMin.
func FloatMin(x, y float64) float64 { return min(x, y) }

// FloatMax is plan.BinFloatMax.
func FloatMax(x, y float64) float64 { return max(x, y) }

// MathMin is plan.BinMathMin.
func MathMin(x, y float64) float64 {
	const largest = 0x1p1023 * (2 - 0x1p-52)
	switch {
	case x < -largest:
		return x
	case y < -largest:
		return y
	}
	return min(x, y)
}

// MathMax is plan.BinMathMax.
func MathMax(x, y float64) float64 { return -MathMin(-x, -y) }
