// Draws each PDF's pages as pictures. Its scripts, links and forms are never looked at.

const mostPages = 60;

/** @param {PDFPageProxy} page @param {HTMLElement} place @returns {Promise<void>} */
async function drawPage(page, place) {
  const { width, height } = page.getViewport({ scale: 1 });
  const mostPixelsASide = 3000;
  const wanted = Math.max(place.clientWidth * devicePixelRatio, 1000);
  const viewport = page.getViewport({ scale: Math.min(wanted / width, mostPixelsASide / Math.max(width, height)) });
  const canvas = document.createElement("canvas");
  canvas.width = viewport.width;
  canvas.height = viewport.height;
  place.append(canvas);
  await page.render({ canvasContext: canvas.getContext("2d"), viewport }).promise;
  // Screen readers get what is inside a canvas.
  canvas.textContent = (await page.getTextContent()).items.map((item) => item.str).join(" ");
}

/** @param {HTMLElement} place @returns {Promise<void>} */
async function drawReport(place) {
  const remark = document.createElement("p");
  try {
    pdfjsLib.GlobalWorkerOptions.workerSrc = place.dataset.worker;
    const response = await fetch(place.dataset.address);
    const report = await pdfjsLib.getDocument({
      data: new Uint8Array(await response.arrayBuffer()),
      isEvalSupported: false,
      maxImageSize: 50e6,
      verbosity: pdfjsLib.VerbosityLevel.ERRORS,
    }).promise;
    for (let number = 1; number <= Math.min(report.numPages, mostPages); ++number) {
      await drawPage(await report.getPage(number), place);
    }
    if (report.numPages > mostPages) remark.textContent = `These are the first ${mostPages} of ${report.numPages} pages.`;
  } catch (error) {
    remark.textContent = `This PDF cannot be shown here: ${error.message}`;
  }
  place.append(remark);
}

document.querySelectorAll(".pdf").forEach(drawReport);
