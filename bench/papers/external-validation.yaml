# A row is [label, the paper's figure, the path of ours in bench/stages/external_validation.py].
# A figure is a number, or [number, low, high] with its 95% interval. Shares run from 0 to 1.
# bench/papers/verdicts.py explains the keys of a claim.
title: >-
  A Modular Diabetic Retinopathy Analysis Framework for Lesion Segmentation and Severity Grading:
  Cross-Dataset External Validation from APTOS to Messidor-2
causes:
  - The paper trained on APTOS at its native sizes. Table 2 shows the size of the copy used here;
    the published study's is squashed to 224 px. On such a copy CLAHE and both blurs act at the
    network's own scale, whereas the paper's acted before a tenfold reduction.
  - A seed does not give the same run in another implementation. Compare the means and ranges of
    Table 4 before any single seed.
  - The paper leaves open the interpolation, the dropout and the pretrained weights.
    docs/methods.md lists the choices made here.
  - As in the paper, its intervals here treat images as independent, and leaked images stay
    in unless a row says otherwise. The leaderboard does neither.
claims:
  - claim: QWK falls from APTOS to Messidor-2.
    evidence: gap.qwk.mean
    measure: External minus in-domain QWK, over the seeds
    holds: [-.inf, 0]
  - claim: The fall remains without the duplicated test images.
    evidence: strict.gap.qwk.mean
    measure: External minus in-domain QWK, over the seeds
    holds: [-.inf, 0]
  - claim: The grader misses most referable cases on Messidor-2.
    evidence: seeds.external.sensitivity.mean
    measure: Sensitivity, over the seeds
    holds: [0, 0.5]
    small_images: matter
  - claim: Leaving CLAHE out at test time lowers the external QWK.
    evidence: probes.no-clahe.external.change
    measure: The change in QWK, for seed 42
    holds: [-.inf, 0]
    small_images: matter
  - claim: Lesion features move the external QWK by no more than the paper's SD between seeds, 0.057.
    evidence: fusion.lesion.external.difference
    measure: The change in QWK, for seed 42
    holds: [-0.057, 0.057]
    small_images: untestable
  - claim: Frequency features move the external QWK by no more than the paper's SD between seeds, 0.057.
    evidence: fusion.fft.external.difference
    measure: The change in QWK, for seed 42
    holds: [-0.057, 0.057]
    small_images: untestable
  - claim: Both together move the external QWK by no more than the paper's SD between seeds, 0.057.
    evidence: fusion.both.external.difference
    measure: The change in QWK, for seed 42
    holds: [-0.057, 0.057]
    small_images: untestable
  - claim: Dice on lesion patches overstates Dice per image.
    evidence: lesions.mean.patch_over_image_dice
    measure: Their difference, over the four lesions
tables:
  - title: "Table 2: grades and image characteristics"
    note: The paper measured 150 images of each dataset, and drbench measures all. Enlarging a
      224 px copy to 512 px lowers its sharpness, and the paper does not say how it found the
      field of view.
    rows:
      - ["APTOS train, grade 0", 1434, grades.train.0]
      - ["APTOS train, grade 1", 300, grades.train.1]
      - ["APTOS train, grade 2", 808, grades.train.2]
      - ["APTOS train, grade 3", 154, grades.train.3]
      - ["APTOS train, grade 4", 234, grades.train.4]
      - ["APTOS validation, grade 0", 172, grades.validation.0]
      - ["APTOS validation, grade 1", 40, grades.validation.1]
      - ["APTOS validation, grade 2", 104, grades.validation.2]
      - ["APTOS validation, grade 3", 22, grades.validation.3]
      - ["APTOS validation, grade 4", 28, grades.validation.4]
      - ["APTOS test, grade 0", 199, grades.test.0]
      - ["APTOS test, grade 1", 30, grades.test.1]
      - ["APTOS test, grade 2", 87, grades.test.2]
      - ["APTOS test, grade 3", 17, grades.test.3]
      - ["APTOS test, grade 4", 33, grades.test.4]
      - ["Messidor-2, grade 0", 1017, grades.external.0]
      - ["Messidor-2, grade 1", 270, grades.external.1]
      - ["Messidor-2, grade 2", 347, grades.external.2]
      - ["Messidor-2, grade 3", 75, grades.external.3]
      - ["Messidor-2, grade 4", 35, grades.external.4]
      - ["APTOS, number of sizes", 17, images.test.sizes]
      - ["APTOS, median width", 2144, images.test.median_width]
      - ["APTOS, median height", 1536, images.test.median_height]
      - ["APTOS, field-of-view share", 0.776, images.test.field_of_view.mean]
      - ["APTOS, field-of-view share, SD", 0.132, images.test.field_of_view.sd]
      - ["APTOS, grey mean", 87.7, images.test.grey_mean.mean]
      - ["APTOS, grey mean, SD", 19.5, images.test.grey_mean.sd]
      - ["APTOS, grey contrast", 18.1, images.test.grey_sd.mean]
      - ["APTOS, grey contrast, SD", 6.2, images.test.grey_sd.sd]
      - ["APTOS, sharpness", 53.2, images.test.sharpness.mean]
      - ["APTOS, sharpness, SD", 29.0, images.test.sharpness.sd]
      - ["Messidor-2, median width", 512, images.external.median_width]
      - ["Messidor-2, field-of-view share", 0.742, images.external.field_of_view.mean]
      - ["Messidor-2, field-of-view share, SD", 0.005, images.external.field_of_view.sd]
      - ["Messidor-2, grey mean", 93.3, images.external.grey_mean.mean]
      - ["Messidor-2, grey mean, SD", 21.5, images.external.grey_mean.sd]
      - ["Messidor-2, grey contrast", 15.1, images.external.grey_sd.mean]
      - ["Messidor-2, grey contrast, SD", 3.4, images.external.grey_sd.sd]
      - ["Messidor-2, sharpness", 83.7, images.external.sharpness.mean]
      - ["Messidor-2, sharpness, SD", 40.9, images.external.sharpness.sd]

  - title: "Table 3 and section 4.1: seed 42, in-domain and external"
    rows:
      - ["APTOS test, QWK", [0.873, 0.831, 0.909], primary.test.qwk]
      - ["APTOS test, accuracy", 0.828, primary.test.accuracy]
      - ["APTOS test, macro F1", 0.639, primary.test.macro_f1]
      - ["APTOS test, weighted F1", 0.824, primary.test.weighted_f1]
      - ["APTOS test de-duplicated, images", 333, strict.primary.n]
      - ["APTOS test de-duplicated, QWK", [0.866, 0.821, 0.908], strict.primary.qwk]
      - ["APTOS test de-duplicated, accuracy", 0.835, strict.primary.accuracy]
      - ["Messidor-2, QWK", [0.455, 0.400, 0.507], primary.external.qwk]
      - ["Messidor-2, accuracy", 0.612, primary.external.accuracy]
      - ["Messidor-2, macro F1", 0.343, primary.external.macro_f1]
      - ["Messidor-2, weighted F1", 0.522, primary.external.weighted_f1]
      - ["Gap in QWK", [-0.417, -0.483, -0.353], primary.gap.qwk.mean]
      - ["Relative drop", 0.478, primary.gap.relative_drop]
      - ["APTOS test, recall of grade 0", 0.98, primary.test.grades.0.recall]
      - ["APTOS test, recall of grade 1", 0.53, primary.test.grades.1.recall]
      - ["APTOS test, recall of grade 2", 0.83, primary.test.grades.2.recall]
      - ["APTOS test, recall of grade 3", 0.41, primary.test.grades.3.recall]
      - ["APTOS test, recall of grade 4", 0.39, primary.test.grades.4.recall]
      - ["Messidor-2, recall of grade 0", 0.96, primary.external.grades.0.recall]
      - ["Messidor-2, recall of grade 1", 0.01, primary.external.grades.1.recall]
      - ["Messidor-2, recall of grade 2", 0.19, primary.external.grades.2.recall]
      - ["Messidor-2, recall of grade 3", 0.08, primary.external.grades.3.recall]
      - ["Messidor-2, recall of grade 4", 0.54, primary.external.grades.4.recall]

  - title: "Table 4: seeds"
    rows:
      - ["APTOS QWK, seed 42", 0.873, by_run.test.qwk.seed42]
      - ["APTOS QWK, seed 123", 0.883, by_run.test.qwk.seed123]
      - ["APTOS QWK, seed 456", 0.878, by_run.test.qwk.seed456]
      - ["APTOS QWK, seed 789", 0.893, by_run.test.qwk.seed789]
      - ["APTOS QWK, mean", 0.882, seeds.test.qwk.mean]
      - ["APTOS QWK, SD", 0.009, seeds.test.qwk.sd]
      - ["Messidor-2 QWK, seed 42", 0.455, by_run.external.qwk.seed42]
      - ["Messidor-2 QWK, seed 123", 0.437, by_run.external.qwk.seed123]
      - ["Messidor-2 QWK, seed 456", 0.420, by_run.external.qwk.seed456]
      - ["Messidor-2 QWK, seed 789", 0.327, by_run.external.qwk.seed789]
      - ["Messidor-2 QWK, mean", 0.410, seeds.external.qwk.mean]
      - ["Messidor-2 QWK, SD", 0.057, seeds.external.qwk.sd]
      - ["Gap, seed 42", -0.417, gap.by_run.seed42]
      - ["Gap, seed 123", -0.446, gap.by_run.seed123]
      - ["Gap, seed 456", -0.458, gap.by_run.seed456]
      - ["Gap, seed 789", -0.566, gap.by_run.seed789]
      - ["Gap, mean", -0.472, gap.qwk.mean]
      - ["Gap, SD", 0.065, gap.qwk.sd]
      - ["Messidor-2 sensitivity, seed 42", 0.350, by_run.external.sensitivity.seed42]
      - ["Messidor-2 sensitivity, seed 123", 0.309, by_run.external.sensitivity.seed123]
      - ["Messidor-2 sensitivity, seed 456", 0.291, by_run.external.sensitivity.seed456]
      - ["Messidor-2 sensitivity, seed 789", 0.160, by_run.external.sensitivity.seed789]
      - ["Messidor-2 sensitivity, mean", 0.277, seeds.external.sensitivity.mean]
      - ["Messidor-2 sensitivity, SD", 0.082, seeds.external.sensitivity.sd]
      - ["Messidor-2 specificity, seed 42", 0.966, by_run.external.specificity.seed42]
      - ["Messidor-2 specificity, seed 123", 0.980, by_run.external.specificity.seed123]
      - ["Messidor-2 specificity, seed 456", 0.981, by_run.external.specificity.seed456]
      - ["Messidor-2 specificity, seed 789", 0.993, by_run.external.specificity.seed789]
      - ["Messidor-2 specificity, mean", 0.980, seeds.external.specificity.mean]
      - ["Messidor-2 specificity, SD", 0.011, seeds.external.specificity.sd]
      - ["Messidor-2 AUC, seed 42", 0.795, by_run.external.auc.seed42]
      - ["Messidor-2 AUC, seed 123", 0.806, by_run.external.auc.seed123]
      - ["Messidor-2 AUC, seed 456", 0.812, by_run.external.auc.seed456]
      - ["Messidor-2 AUC, seed 789", 0.750, by_run.external.auc.seed789]
      - ["Messidor-2 AUC, mean", 0.791, seeds.external.auc.mean]
      - ["Messidor-2 AUC, SD", 0.028, seeds.external.auc.sd]

  - title: "Table 5: referable DR, seed 42"
    rows:
      - ["APTOS test, true positives", 127, primary.test.referable.counts.tp]
      - ["APTOS test, false negatives", 10, primary.test.referable.counts.fn]
      - ["APTOS test, true negatives", 215, primary.test.referable.counts.tn]
      - ["APTOS test, false positives", 14, primary.test.referable.counts.fp]
      - ["APTOS test, sensitivity", [0.927, 0.870, 0.964], primary.test.referable.sensitivity]
      - ["APTOS test, specificity", [0.939, 0.900, 0.966], primary.test.referable.specificity]
      - ["APTOS test, PPV", [0.901, 0.839, 0.945], primary.test.referable.ppv]
      - ["APTOS test, NPV", [0.956, 0.920, 0.978], primary.test.referable.npv]
      - ["APTOS test, AUC", [0.984, 0.974, 0.993], primary.test.referable.auc]
      - ["APTOS test, AUC for any DR", 0.997, primary.test.any_dr.auc]
      - ["Messidor-2, true positives", 160, primary.external.referable.counts.tp]
      - ["Messidor-2, false negatives", 297, primary.external.referable.counts.fn]
      - ["Messidor-2, true negatives", 1243, primary.external.referable.counts.tn]
      - ["Messidor-2, false positives", 44, primary.external.referable.counts.fp]
      - ["Messidor-2, sensitivity", [0.350, 0.306, 0.396], primary.external.referable.sensitivity]
      - ["Messidor-2, specificity", [0.966, 0.954, 0.975], primary.external.referable.specificity]
      - ["Messidor-2, PPV", [0.784, 0.721, 0.839], primary.external.referable.ppv]
      - ["Messidor-2, NPV", [0.807, 0.787, 0.827], primary.external.referable.npv]
      - ["Messidor-2, AUC", [0.795, 0.769, 0.819], primary.external.referable.auc]
      - ["Messidor-2, AUC for any DR", [0.734, 0.710, 0.756], primary.external.any_dr.auc]

  - title: "Table 6: thresholds refitted with the cohort's own labels, seed 42"
    note: None of these is an external result. drbench's in-sample cut-points are the exact
      optimum; the paper does not name its search.
    rows:
      - ["APTOS test, QWK in-sample", 0.902, refitted.test.in_sample.qwk]
      - ["APTOS test, QWK cross-validated", 0.884, refitted.test.cross_validated.qwk]
      - ["APTOS test, referral threshold", 0.187, refitted.test.referral_threshold]
      - ["APTOS test, sensitivity cross-validated", 0.956, refitted.test.cross_validated.sensitivity]
      - ["APTOS test, specificity cross-validated", 0.921, refitted.test.cross_validated.specificity]
      - ["APTOS test, share called grade 0", 0.538, primary.test.grades.0.predicted_share]
      - ["Messidor-2, QWK in-sample", 0.598, refitted.external.in_sample.qwk]
      - ["Messidor-2, QWK cross-validated", 0.583, refitted.external.cross_validated.qwk]
      - ["Messidor-2, referral threshold", 0.007, refitted.external.referral_threshold]
      - ["Messidor-2, sensitivity cross-validated", 0.676, refitted.external.cross_validated.sensitivity]
      - ["Messidor-2, specificity cross-validated", 0.777, refitted.external.cross_validated.specificity]
      - ["Messidor-2, share called grade 0", 0.864, primary.external.grades.0.predicted_share]

  - title: "Table 7: Messidor-2 without CLAHE, seed 42"
    note: The paper's text removes only CLAHE, and its table removes the blurs too. Its one set of
      figures stands beside both readings.
    rows:
      - ["No CLAHE, QWK", [0.326, 0.271, 0.378], probes.no-clahe.external.qwk]
      - ["No CLAHE, change in QWK", [-0.129, -0.171, -0.089], probes.no-clahe.external.change]
      - ["No CLAHE, accuracy", 0.580, probes.no-clahe.external.accuracy]
      - ["No CLAHE, sensitivity", [0.219, 0.182, 0.260], probes.no-clahe.external.referable.sensitivity]
      - ["No CLAHE, specificity", 0.971, probes.no-clahe.external.referable.specificity]
      - ["No CLAHE, AUC", 0.750, probes.no-clahe.external.referable.auc]
      - ["No CLAHE or blur, QWK", [0.326, 0.271, 0.378], probes.no-clahe-no-blur.external.qwk]
      - ["No CLAHE or blur, change in QWK", [-0.129, -0.171, -0.089], probes.no-clahe-no-blur.external.change]
      - ["No CLAHE or blur, accuracy", 0.580, probes.no-clahe-no-blur.external.accuracy]
      - ["No CLAHE or blur, sensitivity", [0.219, 0.182, 0.260], probes.no-clahe-no-blur.external.referable.sensitivity]
      - ["No CLAHE or blur, specificity", 0.971, probes.no-clahe-no-blur.external.referable.specificity]
      - ["No CLAHE or blur, AUC", 0.750, probes.no-clahe-no-blur.external.referable.auc]

  - title: "Section 4.5: channel order and resolution, seed 42"
    rows:
      - ["Red and blue swapped, APTOS test QWK", 0.700, probes.red-blue-swapped.test.qwk]
      - ["Red and blue swapped, Messidor-2 QWK", 0.074, probes.red-blue-swapped.external.qwk]
      - ["Messidor-2 reduced to 224 px first, QWK", null, probes.reduced-first.external.qwk]
      - ["Messidor-2 reduced to 224 px first, change in QWK", null, probes.reduced-first.external.change]

  - title: "Section 4.5: the paper's duplicate audit"
    note: This method correlates whole thumbnails, so the rim makes different eyes from one camera
      match. It is kept for this table alone; every other page uses drbench's rim-masked audit.
    rows:
      - ["Test images with a copy in training", 29, strict.test_in_train]
      - ["Test images with a copy in validation", 3, strict.test_in_validation]
      - ["Test images with a copy of another grade there", 10, strict.test_conflicts]
      - ["Validation images with a copy in training", 30, strict.validation_in_train]
      - ["Pairs within training", 221, strict.train_pairs]
      - ["Pairs within training, with different grades", 52, strict.train_conflicts]
      - ["Test images with a copy in Messidor-2", 0, strict.test_in_external]
      - ["Pairs across APTOS's parts flagged from 0.90 to 0.98", null, flagged.pairs]
      - ["Flagged pairs with different grades", null, flagged.conflicts]
      - ["At 0.98, test images kept", 333, strict.primary.n]
      - ["At 0.98, sensitivity", 0.921, strict.primary.referable.sensitivity]
      - ["At 0.98, specificity", 0.936, strict.primary.referable.specificity]
      - ["At 0.98, AUC", 0.982, strict.primary.referable.auc]
      - ["At 0.98, gap", [-0.411, -0.478, -0.343], strict.gap.by_run.seed42]
      - ["At 0.98, QWK, mean of the seeds", 0.880, strict.qwk.mean]
      - ["At 0.98, QWK, SD of the seeds", 0.014, strict.qwk.sd]
      - ["At 0.98, gap, mean of the seeds", -0.470, strict.gap.qwk.mean]
      - ["At 0.98, gap, SD of the seeds", 0.070, strict.gap.qwk.sd]
      - ["At 0.95, test images kept", 194, loose.primary.n]
      - ["At 0.95, QWK", [0.860, 0.804, 0.908], loose.primary.qwk]

  - title: "Table 8: fusion with lesion and frequency features"
    note: Seed 42. On a 224 px copy of APTOS a microaneurysm is smaller than a pixel, so figures
      from such a copy cannot test this table's claim. Bonferroni's intervals count six comparisons.
    rows:
      - ["Image only, APTOS QWK", 0.876, primary.test.qwk]
      - ["Image only, Messidor-2 QWK", 0.442, primary.external.qwk]
      - ["Lesions, APTOS QWK", 0.889, fusion.lesion.test.qwk]
      - ["Lesions, APTOS difference", [0.013, -0.011, 0.037], fusion.lesion.test.difference]
      - ["The same, corrected", [0.013, -0.02, 0.044], fusion.lesion.test.bonferroni]
      - ["Lesions, Messidor-2 QWK", 0.405, fusion.lesion.external.qwk]
      - ["Lesions, Messidor-2 difference", [-0.037, -0.07, -0.004], fusion.lesion.external.difference]
      - ["The same, corrected", [-0.037, -0.078, 0.004], fusion.lesion.external.bonferroni]
      - ["Frequencies, APTOS QWK", 0.892, fusion.fft.test.qwk]
      - ["Frequencies, APTOS difference", [0.016, -0.004, 0.037], fusion.fft.test.difference]
      - ["The same, corrected", [0.016, -0.01, 0.045], fusion.fft.test.bonferroni]
      - ["Frequencies, Messidor-2 QWK", 0.437, fusion.fft.external.qwk]
      - ["Frequencies, Messidor-2 difference", [-0.005, -0.032, 0.021], fusion.fft.external.difference]
      - ["The same, corrected", [-0.005, -0.041, 0.027], fusion.fft.external.bonferroni]
      - ["Both, APTOS QWK", 0.89, fusion.both.test.qwk]
      - ["Both, APTOS difference", [0.014, -0.019, 0.048], fusion.both.test.difference]
      - ["The same, corrected", [0.014, -0.029, 0.066], fusion.both.test.bonferroni]
      - ["Both, Messidor-2 QWK", 0.476, fusion.both.external.qwk]
      - ["Both, Messidor-2 difference", [0.035, 0.003, 0.064], fusion.both.external.difference]
      - ["The same, corrected", [0.035, -0.007, 0.073], fusion.both.external.bonferroni]

  - title: "Table 9: microaneurysms on IDRiD"
    rows:
      - ["Annotated test images", 27, lesions.MA.annotated_images]
      - ["Lesion patches", 1116, lesions.MA.lesion_patches]
      - ["Threshold", 0.4, lesions.MA.threshold]
      - ["Dice on lesion patches", [0.549, 0.529, 0.57], lesions.MA.patch_dice]
      - ["The same, lowest over the thresholds", 0.53, over_thresholds.MA.min]
      - ["The same, highest over the thresholds", 0.549, over_thresholds.MA.max]
      - ["Retrainings, mean", 0.557, retrainings.MA.mean]
      - ["Retrainings, SD", 0.009, retrainings.MA.sd]
      - ["Retrainings, lowest", 0.548, retrainings.MA.min]
      - ["Retrainings, highest", 0.569, retrainings.MA.max]
      - ["Dice per image", [0.246, 0.213, 0.28], lesions.MA.image_dice]
      - ["Lesion-free patches with a false positive", 0.245, lesions.MA.false_patch_share]
      - ["Precision", 0.16, lesions.MA.precision]
      - ["Recall", 0.68, lesions.MA.recall]

  - title: "Table 9: haemorrhages on IDRiD"
    rows:
      - ["Annotated test images", 27, lesions.HE.annotated_images]
      - ["Lesion patches", 1218, lesions.HE.lesion_patches]
      - ["Threshold", 0.3, lesions.HE.threshold]
      - ["Dice on lesion patches", [0.509, 0.465, 0.558], lesions.HE.patch_dice]
      - ["The same, lowest over the thresholds", 0.493, over_thresholds.HE.min]
      - ["The same, highest over the thresholds", 0.526, over_thresholds.HE.max]
      - ["Retrainings, mean", 0.518, retrainings.HE.mean]
      - ["Retrainings, SD", 0.007, retrainings.HE.sd]
      - ["Retrainings, lowest", 0.512, retrainings.HE.min]
      - ["Retrainings, highest", 0.525, retrainings.HE.max]
      - ["Dice per image", [0.303, 0.24, 0.365], lesions.HE.image_dice]
      - ["Lesion-free patches with a false positive", 0.405, lesions.HE.false_patch_share]
      - ["Precision", 0.27, lesions.HE.precision]
      - ["Recall", 0.56, lesions.HE.recall]

  - title: "Table 9: hard exudates on IDRiD"
    rows:
      - ["Annotated test images", 27, lesions.EX.annotated_images]
      - ["Lesion patches", 2165, lesions.EX.lesion_patches]
      - ["Threshold", 0.4, lesions.EX.threshold]
      - ["Dice on lesion patches", [0.675, 0.636, 0.703], lesions.EX.patch_dice]
      - ["The same, lowest over the thresholds", 0.665, over_thresholds.EX.min]
      - ["The same, highest over the thresholds", 0.675, over_thresholds.EX.max]
      - ["Retrainings, mean", 0.676, retrainings.EX.mean]
      - ["Retrainings, SD", 0.003, retrainings.EX.sd]
      - ["Retrainings, lowest", 0.674, retrainings.EX.min]
      - ["Retrainings, highest", 0.68, retrainings.EX.max]
      - ["Dice per image", [0.614, 0.549, 0.673], lesions.EX.image_dice]
      - ["Lesion-free patches with a false positive", 0.338, lesions.EX.false_patch_share]
      - ["Precision", 0.68, lesions.EX.precision]
      - ["Recall", 0.79, lesions.EX.recall]

  - title: "Table 9: soft exudates on IDRiD"
    rows:
      - ["Annotated test images", 14, lesions.SE.annotated_images]
      - ["Lesion patches", 153, lesions.SE.lesion_patches]
      - ["Threshold", 0.5, lesions.SE.threshold]
      - ["Dice on lesion patches", [0.572, 0.51, 0.631], lesions.SE.patch_dice]
      - ["The same, lowest over the thresholds", 0.572, over_thresholds.SE.min]
      - ["The same, highest over the thresholds", 0.59, over_thresholds.SE.max]
      - ["Retrainings, mean", 0.608, retrainings.SE.mean]
      - ["Retrainings, SD", 0.018, retrainings.SE.sd]
      - ["Retrainings, lowest", 0.595, retrainings.SE.min]
      - ["Retrainings, highest", 0.632, retrainings.SE.max]
      - ["Dice per image", [0.209, 0.138, 0.292], lesions.SE.image_dice]
      - ["Lesion-free patches with a false positive", 0.177, lesions.SE.false_patch_share]
      - ["Precision", 0.16, lesions.SE.precision]
      - ["Recall", 0.63, lesions.SE.recall]

# From APTOS to Messidor-2, for the leaderboard.
comparators:
  - name: Poyrazer et al.
    model: MedSigLIP, frozen, at 448 px. Medical pretraining, reportedly with EyePACS
    qwk: {external: 0.719}
    auc: {in_domain: 0.985, external: 0.915}
  - name: Sheng et al.
    model: Two EfficientNet-B0 branches, one above 224 px. ImageNet pretraining
    qwk: {in_domain: 0.896, external: 0.642}
  - name: The reproduced paper
    model: EfficientNet-B0 at 224 px. ImageNet pretraining
    qwk: {in_domain: 0.882, external: 0.410}
    auc: {external: 0.791}

# Table 10. Protocols differ, so these do not rank.
literature:
  - study: The reproduced paper, 2026
    model: EfficientNet-B0 at 224 px, four seeds
    data: APTOS to Messidor-2
    in_domain: QWK 0.882 ± 0.009
    external: QWK 0.410 ± 0.057
  - study: Sheng et al., Front. Endocrinol., 2026
    model: Two EfficientNet-B0 branches, one at high resolution; thresholds from APTOS
    data: APTOS to Messidor-2
    in_domain: QWK 0.896 ± 0.005
    external: QWK 0.642 ± 0.036
  - study: Chilukoti et al., BMC Med. Inform. Decis. Mak., 2024
    model: EfficientNet ensembles, pretrained on EyePACS
    data: Splits within EyePACS, APTOS and Messidor-2
    in_domain: QWK 0.901, 0.967 and 0.944
  - study: Shakibania et al., Biomed. Signal Process. Control, 2024
    model: ResNet-50 beside EfficientNet-B0
    data: Several centres, APTOS among them; tested on APTOS
    in_domain: QWK 0.930
  - study: Akhtar et al., Sci. Rep., 2025
    model: A CNN from scratch
    data: Messidor-1 in four grades, augmented before it was split
    in_domain: Accuracy 99.36%
  - study: Çelebi et al., Arab. J. Sci. Eng., 2026
    model: An SVM on ResNet-101 features
    data: Messidor-2 alone
    in_domain: Accuracy 96.09% for two classes, and 92.24% for more
