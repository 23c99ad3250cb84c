package plan

// The formats of generated files. Each file names its own.
const (
	Version1 = 1 // stubs make no claims
	Version2 = 2 // they claim the memory that their host code touches, statement by statement
	Version3 = 3 // plans have more fields, and stubs call more of the runtime
	Version4 = 4 // a plan may keep its loop in order, and says what its combiners, inner loops and updates touch
)

// One of these is the first thing that a file of its format names. The compiler's
// complaint that an older runtime lacks it is then the first that users read, and tells them what to do.
const (
	UpgradeGokernelInGoModToBuildVersion3 = Version3
	UpgradeGokernelInGoModToBuildVersion4 = Version4
)
