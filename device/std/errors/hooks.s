// This file lets the Go compiler accept the functions without bodies, which gokernel translates itself.
