package api

func (a *API) billingRoutes(area) {}
