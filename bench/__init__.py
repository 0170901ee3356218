"""drbench: how diabetic-retinopathy models hold up on clinics that they did not train on."""
