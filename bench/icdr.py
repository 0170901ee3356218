"""The International Clinical Diabetic Retinopathy scale."""

GRADE_NAMES = ("No DR", "Mild", "Moderate", "Severe", "Proliferative")
GRADES = len(GRADE_NAMES)
REFERABLE_FROM = 2
