"""What every view is made of: settings, controls, panels, actions, and the context that it is a function of."""
