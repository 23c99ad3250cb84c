package outline

// BinPrefix starts the names of the generic functions that stand for the updates of
// histograms in a probe. gokernelBinAdd_F(p, term) means *p = *p + term, in any order.
const BinPrefix = "gokernelBin"
