// The panel does all the work, so nothing is lost when Chrome stops this worker.
chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
