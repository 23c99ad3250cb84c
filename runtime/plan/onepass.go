package plan

// OnePass may run the whole tiles of a scan or filter, from the first on, in place of Fast and of all the
// launches around it. Its groups wait for each other's totals in a ledger, at LedgerAddr, which starts as zeros.
// There is a group for each tile, and they give up after RangeWalk polls.
//
// It leaves at TotalsAddr what the next tile needs, and at each OutputAddr the elements of that filter.
type OnePass struct {
	Kernel  Kernel // has no Name if there is none
	Columns int    // of the ledger, after its header
}

// The layout of a ledger. Its header has an int32 at each place.
const (
	LedgerTicketAt  = 0
	LedgerStalledAt = 4 // not 0 if a group has given up
	LedgerCountsAt  = 8 // the number of elements of each filter
	LedgerHeader    = 128
	LedgerFilters   = (LedgerHeader - LedgerCountsAt) / 4

	LedgerEntries = 2 // the 64-bit words in a column, for each tile
)
