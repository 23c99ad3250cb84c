package launch

// failed reports f to the host, in the form that plan.StatusWords describes, if it is a failure.
func failed(iteration int, f failure) bool {
	if f.site == 0 {
		return false
	}
	rank := uint64(iteration) << 16
	offerStatus(0, rank|(f.site-1))
	for part := range uint(4) {
		offerStatus(int(1+part), rank|f.x>>(16*part)&0xffff)
		offerStatus(int(5+part), rank|f.y>>(16*part)&0xffff)
	}
	return true
}
