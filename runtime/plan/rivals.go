package plan

// Rivals are a write and another access, through different Regions, that a shared inner loop may make in
// another order than the plain one. They are harmless if they meet only within one turn, as its iterations are called.
type Rivals struct {
	Written, Other int // Regions

	// These Bounds hold the offset of a written byte in its Region, less that of a byte of the other access in its own.
	AnyTurns, OneTurn int

	Stride int // a Bound: the least by which the other access moves from turn to turn, or 0 if that is not known
}

// MayMeet reports whether the two may touch one byte in different turns, if the Written Region starts so many bytes after the Other.
func (r Rivals) MayMeet(bounds []Interval, shift int64) bool {
	anyTurns, oneTurn := bounds[r.AnyTurns], bounds[r.OneTurn]
	if -shift < anyTurns.Lo || anyTurns.Hi < -shift {
		return false
	}
	stride := bounds[r.Stride]
	width := max(stride.Lo, -stride.Hi, 0)
	return oneTurn.Lo <= -shift-width || width-shift <= oneTurn.Hi
}
