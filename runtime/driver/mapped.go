package driver

// A Mapper is a Device whose kernels can store straight into the host's memory, which saves a Read.
type Mapper interface {
	// Map makes memory that lasts as long as the device, aligned as an allocation is.
	// The host sees what kernels have stored at the address once it has waited for them.
	Map(size int) ([]byte, Addr, error)
}
